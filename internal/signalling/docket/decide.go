package docket

import (
	"bytes"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// How long a verdict waits for a player who may yet have something to say.
const (
	// AnswerTime lets them reconnect. It is longer than a dead socket seems open.
	AnswerTime = 45 * time.Second
	// BreakTime lets them come back to a match that everyone has left, or finish one out of the server's hearing.
	BreakTime = 15 * time.Minute
	// VisitTime lets them bring a result at a later visit, if there is no other.
	VisitTime = 7 * 24 * time.Hour
)

// Circumstances are what a decision needs to know of the service.
type Circumstances struct {
	// Up is since when players have been able to reach it.
	Now, Up time.Time
	// Runs reports whether a Socket's server does.
	Runs func(server string) bool
	// Refereed is set if the service has a referee for the record's Rules.
	Refereed bool
}

// Decide returns the verdict on a record that is not empty, or else when to ask again.
func (r *Record) Decide(c Circumstances) (_ *Verdict, again time.Time) {
	for _, v := range r.Voices {
		switch {
		case v.Socket == Socket{}:
		case c.Runs(v.Socket.Server):
			v.become(c.Now, Attends)
		default:
			v.become(c.Now, CutOff)
		}
	}
	word, again := r.byWord(c)
	if word == nil || !c.Refereed {
		return word, again
	}
	return r.review(c, word)
}

// byWord goes by what the players have said. The starters have a say, and so
// has anyone who has played with one who has.
//
//  1. If one has finished, or all of a term are over with one sum, that is the result.
//     It first waits for any other who is still in play and has not hung up.
//  2. It is disputed if another has finished differently, or if those who object
//     or still attend are not outnumbered.
//  3. Otherwise nothing is decided while anyone attends. Then the match lapses.
func (r *Record) byWord(c Circumstances) (_ *Verdict, again time.Time) {
	if finisher := r.finisher(); finisher != nil {
		return r.conclude(c, finisher)
	}
	if r.Concluded = (time.Time{}); c.Refereed {
		if verdict, again := r.stall(c); verdict != nil || !again.IsZero() {
			return verdict, again
		}
	}
	return r.lapse(c)
}

func (v *Voice) ended() bool { return v.Said.Stand == proto.Over || v.Said.Stand == proto.Finished }

// backs reports whether a voice's own simulation has ended as another's.
func (v *Voice) backs(other *Voice) bool { return v.ended() && bytes.Equal(v.Said.Sum, other.Said.Sum) }

// finisher returns the first player to have come to an end that was compared: by the players,
// here, or by the referee. One that was not may be that of a damaged state, and counts for nothing.
func (r *Record) finisher() (first *Voice) {
	for _, v := range r.Voices {
		differs := func(id proto.ID) bool { return r.voice(id) == nil || !r.voice(id).backs(v) }
		compared := v.Said.Stand == proto.Finished || v.Said.Stand == proto.Over && (r.proves(v) || !slices.ContainsFunc(v.Said.With, differs))
		if compared && r.result(v) != nil && (first == nil || v.Said.Term.Compare(first.Said.Term) < 0) {
			first = v
		}
	}
	return first
}

// conclude waits for those who might contradict a finisher. Silence contradicts nobody.
func (r *Record) conclude(c Circumstances, finisher *Voice) (_ *Verdict, again time.Time) {
	if r.Concluded.IsZero() {
		r.Concluded = c.Now
	}
	var backers, objectors []*Voice
	rivalled := false
	for _, v := range r.Voices {
		switch stand := v.Said.Stand; {
		case v.backs(finisher):
			backers = append(backers, v)
		case slices.Contains(v.Said.Unmet, finisher.ID): // It has gone on from the server's copy, unaware of the end.
		case stand == proto.Finished, stand == proto.Objects:
			objectors, rivalled = append(objectors, v), rivalled || stand == proto.Finished
		case stand.InPlay() && v.Presence == Attends && c.Refereed && !finisher.hasVouched(v, r.result(finisher).Frames): // It may yet prove another end.
			objectors, again = append(objectors, v), r.Concluded.Add(BreakTime)
		case stand.InPlay() && v.Presence == Attends: // It is still playing, and so was never told.
			objectors, again = append(objectors, v), later(again, later(v.Since, r.Concluded).Add(AnswerTime))
		case stand.InPlay() && v.Presence == CutOff:
			again = later(again, later(v.Since, c.Up).Add(AnswerTime))
		}
	}
	if c.Now.Before(again) && c.Now.Before(r.Concluded.Add(BreakTime)) {
		return nil, again
	}
	// Nobody is outnumbered by members that they never played with.
	majority := slices.DeleteFunc(slices.Clone(backers), func(b *Voice) bool {
		return slices.ContainsFunc(objectors, func(o *Voice) bool { return !slices.Contains(o.Said.With, b.ID) })
	})
	versions := []Version{{*r.result(finisher), idsOf(backers)}}
	if !rivalled && len(majority) > len(objectors) {
		return r.verdict(true, versions, finisher), again
	}
	return r.verdict(false, append(versions, r.objections(objectors)...), finisher), again
}

// hasVouched reports whether the voice's exhibit has another player's word for so many frames.
func (v *Voice) hasVouched(other *Voice, frames int) bool {
	return v.Evidence.Finding != nil && v.Evidence.Finding.Doubt == "" && v.Evidence.Finding.Vouched[other.ID] >= frames
}

// objections returns the versions of those who contradict a finisher.
func (r *Record) objections(objectors []*Voice) (versions []Version) {
	for len(objectors) > 0 && len(versions) < proto.MaxSeats {
		first := objectors[0]
		alike := func(v *Voice) bool { return bytes.Equal(v.Said.Sum, first.Said.Sum) }
		if result := r.result(first); result != nil {
			version := Version{*result, idsOf(slices.DeleteFunc(slices.Clone(objectors), func(v *Voice) bool { return !alike(v) }))}
			if first.Said.Stand != proto.Finished && !first.ended() {
				version.Result = undecided(*result)
				version.Stopped, version.Abandoned, version.Unfinished = false, false, true
			}
			versions = append(versions, version)
		}
		objectors = slices.DeleteFunc(objectors, alike)
	}
	return versions
}

// lapse ends a match that nobody has finished, once nobody is left to. It goes to the one who was
// waiting for the others, or to those whose simulation had ended. Failing that it is abandoned.
func (r *Record) lapse(c Circumstances) (_ *Verdict, again time.Time) {
	latest := r.latest()
	claimants := r.claimants(latest.Said.Term)
	if slices.ContainsFunc(r.Voices, func(v *Voice) bool { return v.Said.Stand.InPlay() && v.Presence == Attends }) {
		if claimants == nil { // Their server may stop, and say nothing.
			return nil, c.Now.Add(BreakTime)
		}
		return nil, c.Now.Add(AnswerTime)
	}
	if claimants != nil {
		if again = r.claimRipens(c, claimants[0]); c.Now.Before(again) {
			return nil, again
		}
		return r.verdict(true, []Version{{*r.result(claimants[0]), idsOf(claimants)}}, latest), again
	}
	if again = r.hopeEnds(c, latest); c.Now.Before(again) {
		return nil, again
	}
	last := &r.Results[len(r.Results)-1].Result
	if known := r.result(latest); known != nil {
		last = known
	}
	return r.verdict(true, []Version{{undecided(*last), []proto.ID{latest.ID}}}, latest), again
}

// claimants returns the players of a term who have a result for it, if they all have the same.
func (r *Record) claimants(term proto.Stamp) (all []*Voice) {
	for _, v := range r.Voices {
		if result := r.result(v); v.Said.Term != term || result == nil || result.Abandoned {
			continue
		}
		if all = append(all, v); !bytes.Equal(v.Said.Sum, all[0].Said.Sum) {
			return nil
		}
	}
	return all
}

// claimRipens returns when the others have had the time to return that the claimant would have given them.
func (r *Record) claimRipens(c Circumstances, claimant *Voice) time.Time {
	wait, unheard := proto.ReturnTime, 0
	ripe := claimant.SumSince
	for _, v := range r.Voices {
		silent := v.Said.Stand.InPlay() && v.Presence == CutOff
		if silent || v.Said.Stand.InPlay() && v.Since.Before(c.Up) {
			ripe = later(ripe, later(v.Since, c.Up).Add(AnswerTime))
		}
		if slices.Contains(claimant.Said.With, v.ID) {
			unheard += count(silent) - count(v.Said.Stand == proto.Out)
		}
	}
	switch {
	case unheard > 0: // They are enough to be playing on.
		wait = BreakTime
	case claimant.Said.Stand == proto.Quit, claimant.Said.Stand == proto.Out:
		wait = proto.ReloadTime
	case claimant.Said.Paused:
		wait = BreakTime
	}
	return later(ripe, claimant.SumSince.Add(wait))
}

// hopeEnds returns when the last player who might go on with the match, or bring its result, is given up.
func (r *Record) hopeEnds(c Circumstances, latest *Voice) (end time.Time) {
	for _, v := range r.Voices {
		wait := proto.ReturnTime
		switch {
		case !v.Said.Stand.InPlay():
			continue
		case !slices.Contains(latest.Said.With, v.ID):
		case v.Presence == CutOff:
			wait = VisitTime
		default:
			wait = BreakTime
		}
		end = later(end, later(v.Since.Add(wait), c.Up.Add(AnswerTime)))
	}
	return end
}

// undecided returns a result as that of an abandoned match.
func undecided(r proto.Result) proto.Result {
	r.Stopped, r.Abandoned, r.Forfeit, r.Headline, r.Players = true, true, false, "", slices.Clone(r.Players)
	for seat := range r.Players {
		r.Players[seat].Won = false
	}
	return r
}

// verdict is given one of those who were there at the end.
func (r *Record) verdict(agreed bool, versions []Version, last *Voice) *Verdict {
	verdict := Verdict{Game: r.Game, MatchID: r.MatchID, DropIn: r.DropIn, Agreed: agreed, Versions: versions}
	for _, v := range r.Voices {
		if !v.Heard && !slices.ContainsFunc(r.Voices, func(w *Voice) bool { return w.Evidence.Finding != nil && w.Evidence.Finding.Vouched[v.ID] > 0 }) {
			continue
		}
		e := v.Entrant
		e.Quit = !r.DropIn && v.Missed.Compare(v.Said.Term) > 0 && !v.backs(last)
		verdict.Entrants = append(verdict.Entrants, e)
	}
	verdict.Practice = verdict.againstOneself()
	return new(verdict.Named())
}

func idsOf(voices []*Voice) (ids []proto.ID) {
	for _, v := range voices {
		ids = append(ids, v.ID)
	}
	return ids
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
