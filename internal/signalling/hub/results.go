package hub

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

const (
	maxTallies = 4
	maxDecided = 16
)

// results turns members' reports into verdicts.
type results struct {
	// tallies are the open ones, oldest first.
	tallies []*Tally
	// decided has the latest matches that take no more reports.
	decided  []uint32
	verdicts []Verdict
	unsaved  bool
}

// tally returns that of a match, opening it if need be, or nil if the match is decided.
func (rs *results) tally(match uint32, unseen bool) *Tally {
	if i := slices.IndexFunc(rs.tallies, func(t *Tally) bool { return t.Match == match }); i >= 0 {
		return rs.tallies[i]
	}
	if slices.Contains(rs.decided, match) {
		return nil
	}
	rs.tallies = append(rs.tallies, &Tally{Match: match, Unseen: unseen})
	if len(rs.tallies) > maxTallies {
		rs.close(rs.tallies[0], false)
	}
	return rs.tallies[len(rs.tallies)-1]
}

// close ends a tally. One that is cut short can't count as agreed.
func (rs *results) close(t *Tally, due bool) {
	if len(t.Versions) > 0 {
		v := t.verdict()
		v.Agreed = v.Agreed && due
		rs.verdicts = append(rs.verdicts, v)
	}
	rs.tallies = slices.DeleteFunc(rs.tallies, func(other *Tally) bool { return other == t })
	rs.decided, rs.unsaved = last(append(rs.decided, t.Match), maxDecided), true
}

// attest takes a member's word on the term that it plays in, which may be none.
func (rs *results) attest(m *member, term *proto.Term) {
	if term == nil {
		rs.set(m.ID, satOut)
		return
	}
	for _, t := range rs.tallies {
		if v := t.voice(m.ID); v != nil && v.Stand == inPlay && t.Match < term.Round {
			v.Stand, rs.unsaved = movedOn, true
		}
	}
	if !term.Playing {
		return
	}
	if t := rs.tally(term.Round, false); t != nil {
		if v := t.enter(m); v.Stand != reported && v.Stand != inPlay {
			v.Stand, v.Away, rs.unsaved = inPlay, "", true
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
	if t := rs.tally(result.Match, true); t != nil {
		t.add(now, m, result)
		rs.unsaved = true
		rs.decide(now)
	}
}

func (rs *results) decide(now time.Duration) {
	for _, t := range slices.Clone(rs.tallies) {
		if t.due(now) {
			rs.close(t, true)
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
func (rs *results) restore(now time.Duration, tallies []Tally, decided []uint32) {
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
	for len(r.results.tallies) > 0 {
		r.results.close(r.results.tallies[0], r.results.tallies[0].due(now))
	}
}
