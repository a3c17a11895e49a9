package hub

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	// Beyond maxTallies, those that nobody plays in are cut short.
	maxTallies = 4
	maxDecided = 16
)

// Decision is a match in which some members have had their say. Any other can still open a tally
// of it, so nobody can decide a match ahead of its players. Its JSON form is part of the database's format.
type Decision struct {
	proto.MatchID
	Members []proto.ID `json:"members"`
}

// results turns members' reports into verdicts.
type results struct {
	// tallies are the open ones, oldest first.
	tallies  []*Tally
	decided  []Decision // the latest
	verdicts []Verdict
	unsaved  bool
}

// tally returns that of a match, opening it if need be, or nil if a member has had its say there.
func (rs *results) tally(match proto.MatchID, id proto.ID, unseen bool) *Tally {
	if slices.ContainsFunc(rs.decided, func(d Decision) bool { return d.MatchID == match && slices.Contains(d.Members, id) }) {
		return nil
	}
	if i := slices.IndexFunc(rs.tallies, func(t *Tally) bool { return t.MatchID == match }); i >= 0 {
		return rs.tallies[i]
	}
	rs.makeWay(maxTallies, false)
	rs.makeWay(maxTallies+MaxMembers, true) // A member plays in one at a time, so this finds one.
	rs.tallies = append(rs.tallies, &Tally{MatchID: match, Unseen: unseen})
	return rs.tallies[len(rs.tallies)-1]
}

func (rs *results) makeWay(most int, online bool) {
	if i := slices.IndexFunc(rs.tallies, func(t *Tally) bool { return !t.isPlayed(online) }); i >= 0 && len(rs.tallies) >= most {
		rs.close(rs.tallies[i], false)
	}
}

func (rs *results) close(t *Tally, agreed bool) {
	decision := Decision{MatchID: t.MatchID}
	for _, v := range t.Voices {
		decision.Members = append(decision.Members, v.ID)
	}
	if len(t.Versions) > 0 {
		rs.verdicts = append(rs.verdicts, t.verdict(agreed))
		rs.decided = last(append(rs.decided, decision), maxDecided)
	}
	rs.tallies, rs.unsaved = slices.DeleteFunc(rs.tallies, func(other *Tally) bool { return other == t }), true
}

// attest takes a member's word on the term that it plays in, which may be none.
func (rs *results) attest(m *member, term *proto.Term, seed uint32) {
	if term == nil {
		rs.set(m.ID, satOut)
		return
	}
	match := proto.MatchID{Match: term.Round, Seed: seed}
	for _, t := range rs.tallies {
		if v := t.voice(m.ID); v != nil && v.Stand == inPlay && (t.MatchID != match || !term.Playing) {
			v.Stand, rs.unsaved = movedOn, true
		}
	}
	if !term.Playing {
		return
	}
	var with []proto.ID
	for _, seat := range term.Seats {
		with = append(with, seat.ID)
	}
	if t := rs.tally(match, m.ID, false); t != nil {
		if v := t.enter(m); v.Stand != reported && (v.Stand != inPlay || !slices.Equal(v.With, with)) {
			v.Stand, v.With, v.Away, rs.unsaved = inPlay, with, "", true
		}
	}
}

// each calls change for a member's voice in every match that it is in play in.
func (rs *results) each(id proto.ID, change func(*Voice)) {
	for _, t := range rs.tallies {
		if v := t.voice(id); v != nil && v.Stand == inPlay {
			before := *v
			change(v)
			rs.unsaved = rs.unsaved || v.Stand != before.Stand || (v.Away == hungUp) != (before.Away == hungUp)
		}
	}
}

func (rs *results) set(id proto.ID, s stand) { rs.each(id, func(v *Voice) { v.Stand = s }) }

func (rs *results) disconnected(now time.Duration, id proto.ID, closed bool) {
	rs.each(id, func(v *Voice) {
		if v.Away, v.awayAt = cutOff, now; closed {
			v.Away = hungUp
		}
	})
}

func (rs *results) rejoined(id proto.ID, sameLife bool) {
	rs.each(id, func(v *Voice) {
		if v.Away = ""; !sameLife {
			v.Stand = satOut
		}
	})
}

func (rs *results) report(now time.Duration, m *member, result proto.Result) {
	if t := rs.tally(result.MatchID, m.ID, true); t != nil {
		t.add(now, m, result)
		rs.unsaved = true
		rs.decide(now)
	}
}

func (rs *results) decide(now time.Duration) {
	for _, t := range slices.Clone(rs.tallies) {
		if t.due(now) {
			rs.close(t, t.agreed(now))
		}
	}
}

func (rs *results) record() (tallies []Tally) {
	for _, t := range rs.tallies {
		tallies = append(tallies, t.clone())
	}
	return tallies
}

// restore gives everyone the whole time again.
func (rs *results) restore(now time.Duration, tallies []Tally, decided []Decision) {
	rs.decided = slices.Clone(decided)
	for _, saved := range tallies {
		t := saved.clone()
		t.reportedAt = now
		for i := range t.Voices {
			v := &t.Voices[i]
			if v.awayAt = now; v.Away == "" {
				v.Away = cutOff
			}
		}
		rs.tallies = append(rs.tallies, &t)
	}
}

// TakeVerdicts returns those reached since the last call. Store them along with the Record.
func (r *Room) TakeVerdicts() []Verdict {
	verdicts := r.results.verdicts
	r.results.verdicts = nil
	for i := range verdicts {
		verdicts[i].Game = proto.GameID(r.game)
	}
	return verdicts
}

// CloseResults decides every open result, for a room that is about to go.
func (r *Room) CloseResults(now time.Duration) {
	for r.results.decide(now); len(r.results.tallies) > 0; {
		r.results.close(r.results.tallies[0], false)
	}
}

// Deciding reports whether a result has been reported, and waits for the room's next sweeps.
func (rec *Record) Deciding() bool {
	return slices.ContainsFunc(rec.Tallies, func(t Tally) bool { return len(t.Versions) > 0 })
}
