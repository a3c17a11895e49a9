package match

import (
	"cmp"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Outcome returns how the match has ended in a term, by the confirmed world. If that is not over, it
// returns what the match would come to if it ended there: a win by forfeit for a player who is
// alone, and otherwise nothing.
func (m *replica) Outcome(t *term.Term, alone bool) *proto.Result {
	if alone && !m.ended() {
		m.undoDamage() // Nobody is there to compare checksums with.
	}
	world := *m.session.ConfirmedWorld()
	o := &proto.Result{MatchID: t.MatchID(), Frames: int(m.Confirmed()), Checksum: rollback.FormatSum(m.session.Sums.ConfirmedSum())}
	o.Continued = m.machine.Continued != nil
	switch {
	case t.Match.Void: // The players' worlds differ.
		world.Over, world.Winners, world.Scores, world.Verdict = rollback.Crashed, 0, [rollback.MaxSlots]int32{}, nil
		o.Checksum, o.Abandoned = "", true
	case m.over():
		o.Frames, o.Abandoned = int(world.OverAt), world.Over == rollback.Crashed
	case alone:
		world.Winners, o.Forfeit = 1<<world.SeatOf[m.slot], true
	default:
		o.Abandoned = true
	}
	if v := world.Verdict; v != nil {
		o.Cooperative, o.Headline = v.Cooperative, v.Headline
	}
	o.Stopped, o.Players = o.Abandoned || world.Over == rollback.ByAgreement, m.standings(t, &world)
	return o
}

// Ending returns something that changes whenever the way in which the match has ended does, or 0 if it has not.
func (m *replica) Ending() uint64 {
	if !m.ended() {
		return 0
	}
	return m.session.Sums.ConfirmedSum()
}

// standings returns how the last player of each seat did, up to the last seat that has had one.
func (m *replica) standings(t *term.Term, world *rollback.World) []proto.Standing {
	all, count := make([]proto.Standing, m.machine.Slots), 0
	members, starters, verdict := m.game.Members(t), t.Starters(), cmp.Or(world.Verdict, new(rollback.Verdict))
	for slot, seat := range world.SeatOf[:len(all)] {
		p := m.machine.Who(world, slot)
		s := proto.Standing{
			Member: p.Member, Local: p.Local, Name: p.Name, Won: world.Winners>>seat&1 != 0, Score: m.machine.ScoreOf(world, int(seat)), Team: verdict.Teams[seat],
		}
		if p.Member == 0 && slot < len(members) {
			if s.Member = members[slot]; slot < len(starters) {
				s.Local = starters[slot].Local
			}
		}
		if s.Member != 0 {
			all[seat], count = s, max(count, int(seat)+1)
		}
	}
	return all[:count]
}
