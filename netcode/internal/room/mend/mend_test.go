package mend

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func TestMachine(t *testing.T) {
	// vote has three players answer, with these checksums.
	vote := func(sums ...uint64) func(*Machine, *Facts) {
		return func(m *Machine, _ *Facts) {
			for slot, sum := range sums {
				m.Vote(slot, message.VoteBody{Frame: m.poll.frame, Sum: sum})
			}
		}
	}
	type step struct {
		event func(*Machine, *Facts)
		want  []Kind
	}
	var (
		nothing  = func(*Machine, *Facts) {}
		wait     = func(_ *Machine, f *Facts) { f.Now += time.Minute }
		loaded   = func(m *Machine, _ *Facts) { m.Loaded(2, message.LoadedBody{}) }
		mismatch = step{func(m *Machine, _ *Facts) { m.Mismatch(10) }, []Kind{Recheck}}
		outvoted = step{vote(5, 5, 6), []Kind{Donate}}
		resync   = []step{{func(m *Machine, _ *Facts) { m.Begin(true) }, []Kind{Recheck}}, {vote(5, 5, 6), []Kind{Expel, Save}}, {nothing, []Kind{Upload}}}
	)
	answers := func(last *term.Objection) func(*Machine, *Facts) {
		return func(m *Machine, _ *Facts) { m.Answer(0, nil); m.Answer(1, nil); m.Answer(2, last) }
	}
	otherBuild := func(m *Machine, f *Facts) {
		f.Builds[0], f.Builds[2] = proto.NewBuild(1, time.Unix(2, 0)), proto.NewBuild(2, time.Unix(1, 0))
		loaded(m, f)
	}
	for name, steps := range map[string][]step{
		"a repair":            {mismatch, {nothing, nil}, outvoted, {loaded, []Kind{Mended}}, {wait, nil}},
		"a relapse":           {mismatch, outvoted, {loaded, []Kind{Mended}}, mismatch, outvoted, {loaded, []Kind{Mended, Resync}}},
		"a missing vote":      {mismatch, {vote(5, 5), nil}, {wait, []Kind{Resync}}},
		"another build":       {mismatch, outvoted, {otherBuild, []Kind{Resync}}},
		"a resync":            slices.Concat(resync, []step{{nothing, nil}, {answers(nil), []Kind{Unlock}}}),
		"an objection":        slices.Concat(resync, []step{{answers(&term.Objection{}), []Kind{Resync}}}),
		"a player is offline": slices.Concat(resync, []step{{func(_ *Machine, f *Facts) { f.Online = 0b011 }, []Kind{Send}}, {nothing, nil}}),
		"no answer":           slices.Concat(resync, []step{{wait, []Kind{Send, Expel}}, {nothing, nil}}),
	} {
		m, facts := new(Machine), &Facts{Now: time.Second, Players: 0b111, Online: 0b111, Server: true, Known: true}
		for i, s := range steps {
			s.event(m, facts)
			var got []Kind
			for _, a := range m.Run(facts) {
				got = append(got, a.Kind)
			}
			if !slices.Equal(got, s.want) {
				t.Errorf("%s: step %d gives the kinds %v, want %v", name, i, got, s.want)
			}
		}
	}
}
