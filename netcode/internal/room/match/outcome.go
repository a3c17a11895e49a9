package match

import (
	"cmp"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// outcomeIn returns how the match has ended in its last term, by the confirmed world. If that
// is not over, this player has won by forfeit.
func (m *Match) outcomeIn(t *term.Term) *ui.Outcome {
	world := *m.session.ConfirmedWorld()
	if !m.over() {
		world.OverAt, world.Winners = m.session.Confirmed(), 1<<world.SeatOf[m.slot]
	}
	verdict := cmp.Or(world.Verdict, new(rollback.Verdict))
	return &ui.Outcome{
		Match: int(t.Round), Frames: netcode.Tick(world.OverAt), Checksum: rollback.FormatSum(m.session.Sums.ConfirmedSum()),
		Stopped: world.Over == rollback.ByAgreement, Players: m.standings(t, &world),
		Forfeit: !m.over(), Cooperative: verdict.Cooperative, Headline: verdict.Headline,
	}
}

// standings returns how the last player of each seat did, up to the last seat that has had one.
func (m *Match) standings(t *term.Term, world *rollback.World) []ui.Standing {
	all, count := make([]ui.Standing, m.machine.Slots), 0
	members, starters, verdict := m.game.Members(t), t.Starters(), cmp.Or(world.Verdict, new(rollback.Verdict))
	for slot, seat := range world.SeatOf[:len(all)] {
		p := m.machine.Who(world, slot)
		s := ui.Standing{
			Member: p.Member, Local: p.Local, Name: p.Name, Won: world.Winners>>seat&1 != 0, Score: int(world.Scores[seat]), Team: verdict.Teams[seat],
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

// testify tells the server how the match has ended, if this member played in its last term. It
// never repeats what the admin has announced, or the admin's word would count twice.
func (m *Match) testify(last *term.Term) {
	if !m.playedIn(last) || m.feeder >= 0 || m.testified {
		return
	}
	m.testified = true
	own := m.outcomeIn(last)
	forfeit := own.Forfeit && last.Forfeited()
	result := proto.Result{
		MatchID: last.MatchID(), Frames: int(own.Frames), Checksum: own.Checksum,
		Stopped: own.Stopped, Forfeit: forfeit, Unfinished: !m.decided() && !forfeit, Cooperative: own.Cooperative, Headline: own.Headline,
	}
	for _, s := range own.Players {
		s.Won = s.Won && !result.Unfinished
		result.Players = append(result.Players, proto.Standing(s))
	}
	m.roster.Server.Testify(result)
}

// testifyIfOverdue keeps an admin from holding a result back until the players give up and leave.
func (m *Match) testifyIfOverdue() {
	if now := m.roster.Now(); !m.decided() {
		m.undecidedAt = now
	} else if now-m.undecidedAt > endingTime {
		m.testify(m.me.Term())
	}
}

func (m *Match) decided() bool {
	return m.over() && m.session.ConfirmedWorld().Over != rollback.Crashed
}

// Leave is for a member who is about to. If the match is over, and the others hold its input
// up to there, it does not wait to be told so.
func (k *Keeper) Leave() {
	if k.InStep() && k.match.decided() && k.match.Delivered() >= k.match.session.ConfirmedWorld().OverAt {
		k.match.testify(k.me.Term())
	}
}
