package netsim

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// furnished returns a lobby in which its one player has changed all that can be.
func furnished(t *testing.T) *scene {
	t.Helper()
	s := inLobby(t, tallyGame(0), reference, 1)
	for _, cmd := range []ui.Command{
		{Do: ui.Set, Value: 2}, {Do: ui.Choose, Picks: []int{1}}, {Do: ui.Computers, Value: 2}, {Do: ui.RemoveComputer, Value: -1},
		{Do: ui.Grab}, {Do: ui.Release, X: 60, Y: 60}, {Do: ui.Say, Text: "back in a moment"},
	} {
		s.do(0, cmd)
		s.runFor(100 * time.Millisecond)
	}
	s.runFor(500 * time.Millisecond)
	return s
}

func sameFurniture(t *testing.T, got, want ui.View) {
	t.Helper()
	sameLine := func(got, want ui.Line) bool {
		want.Old = got.Old // That is each reader's own.
		return got == want
	}
	if !slices.Equal(got.Settings, want.Settings) || !slices.Equal(got.Pieces, want.Pieces) || !slices.EqualFunc(got.Chat, want.Chat, sameLine) {
		t.Errorf("the lobby was %+v, and is %+v", want, got)
	}
}

func TestReloadAloneKeepsTheLobby(t *testing.T) {
	s := furnished(t)
	before := s.clients[0].View()
	if computer := before.Members[1]; len(before.Members) != 2 || computer.Name != "Computer 2" {
		t.Fatalf("removing the first computer left %+v", before.Members)
	}
	for range 2 {
		c := s.reload(s.clients[0])
		s.within(2*time.Second, "it is back", s.allIn(ui.Lobby))
		s.runFor(time.Second)
		if sameFurniture(t, c.View(), before); !reflect.DeepEqual(c.View().Members, before.Members) {
			t.Errorf("the players were %+v, and are %+v", before.Members, c.View().Members)
		}
	}
}

func TestFriendWaitsInTheLobbyOfASuspendedHost(t *testing.T) {
	for _, away := range []time.Duration{20 * time.Second, 3 * time.Minute} {
		s := furnished(t)
		host := s.clients[0]
		before := host.View()
		host.thaw = s.now + away
		s.isolate([]int{0}, []int{Server, 1}, away) // Its socket looks open for a while.
		friend := s.join(guest{})
		s.within(6*time.Second, "the friend is in a lobby", func() bool { return friend.Phase() == ui.Lobby })
		s.runFor(time.Second)
		if sameFurniture(t, friend.View(), before); friend.View().Waiting != "Player 1 is away. You can wait for them, or start." {
			t.Errorf("the friend is told %q", friend.View().Waiting)
		}
		s.everyone(away+5*time.Second, "they meet, under the host", func(c *client) bool { return c.Status().Players == 3 && host.Status().Admin })
		s.sameLobby()
		sameFurniture(t, host.View(), before)
		if me := host.View().Members[host.Status().Seat]; me.Choices[0][0] != 1 {
			t.Errorf("the host has become %+v", me)
		}
	}
}

func TestAdminWhoReloadsIsAdminAgain(t *testing.T) {
	for _, s := range []*scene{inLobby(t, tallyGame(0), reference, 3), inMatch(t, tallyGame(0), reference, 3)} {
		s.reload(s.clients[0])
		s.runFor(5 * time.Second)
		s.everyone(0, "the first is the admin", func(c *client) bool { return c.Status().Admin == (c.machine == 0) })
	}
}

func TestWinsAndTheResultOutlastAnAbsence(t *testing.T) {
	for _, away := range []time.Duration{10 * time.Second, 3 * time.Minute} {
		s := inMatch(t, tallyGame(200), reference, 2)
		s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
		outcome := s.clients[0].View().Outcome
		winner := s.clients[slices.IndexFunc(outcome.Players, func(p ui.Standing) bool { return p.Won })]
		winner.kill(true)
		s.runFor(away)
		c := s.reload(winner)
		s.within(3*time.Second, "it is back", func() bool { return c.Status().Seat >= 0 })
		s.do(c.machine, ui.Command{Do: ui.ToResults})
		if v := c.View(); v.Phase != ui.Results || !reflect.DeepEqual(v.Outcome, outcome) || v.Members[c.Status().Seat].Wins != 1 {
			t.Errorf("after %v it has %+v", away, v)
		}
	}
}

func TestServerKnowsHowFullAPublicRoomIs(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3)
	lists := func(what string, want proto.Listing) {
		t.Helper()
		want.CanWatch, want.CanJoin = true, !want.Playing
		s.within(3*time.Second, what, func() bool {
			got, _ := s.server.room.Listing()
			want.Code = got.Code
			return got == want
		})
	}
	s.clients[0].ToServer(proto.Live{Public: new(true)})
	s.do(0, ui.Command{Do: ui.Computers, Value: 2})
	lists("computers count", proto.Listing{Admin: "Player 1", Seating: proto.Seating{Players: 5, Free: 3}})
	s.clients[0].leave()
	lists("the next admin goes on", proto.Listing{Admin: "Player 2", Seating: proto.Seating{Players: 4, Free: 4}})
	s.check(s.start())
	s.server.crash(s.lives)
	s.server.start()
	lists("a restarted server is told", proto.Listing{Admin: "Player 2", Seating: proto.Seating{Players: 4, Free: 4}, Playing: true})
}

func TestHandoverOutlastsTheLossOfHalfThePlayers(t *testing.T) {
	for after := time.Duration(0); after < 3*time.Second; after += 100 * time.Millisecond {
		s := inMatch(t, tallyGame(0), reference, 4)
		c := s.reload(s.clients[0])
		s.within(5*time.Second, "it is back", func() bool { return c.Status().Seat == 0 })
		s.runFor(after)
		s.clients[2].kill(false)
		s.clients[3].kill(false)
		s.runFor(4 * time.Second)
		s.playOn()
	}
}

func TestPausedMatchAndItsChatOutliveEveryoneAndTheServer(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.do(1, ui.Command{Do: ui.Say, Text: "dinner"})
	s.do(1, ui.Command{Do: ui.PauseMatch})
	s.runFor(time.Second)
	frame := s.clients[0].Status().Confirmed
	for _, c := range s.living() {
		c.kill(true)
	}
	s.runFor(2 * time.Second)
	s.server.crash(s.lives)
	s.server.start()
	for _, c := range s.clients {
		s.reload(c)
	}
	s.everyone(5*time.Second, "all is as it was", func(c *client) bool {
		return c.Seated() && c.Phase() == ui.Paused && c.Status().Confirmed == frame && len(c.View().Chat) == 1
	})
}

func TestKilledServerLosesAtMostHalfAMinute(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	for _, after := range []int{35, 41, 47, 53} {
		s.runFor(time.Duration(after) * time.Second)
		frame := s.clients[0].Status().Confirmed
		s.server.crash(s.lives)
		for _, c := range s.living() {
			s.reload(c)
		}
		s.server.start()
		s.within(5*time.Second, "they play on", s.allIn(ui.Playing))
		if lost := frame - s.clients[0].Status().Confirmed; lost > 30*60 {
			t.Errorf("%d frames are lost", lost)
		}
	}
}

func TestMatchThatHasFinishedIsNotPlayedAgainFromAnOldCopy(t *testing.T) {
	s := inMatch(t, secondWins(), reference, 3)
	s.runFor(time.Second)
	s.server.crash(s.lives)
	s.clients[0].kill(false)
	s.within(10*time.Second, "the others finish", s.allIn(ui.Results))
	for _, c := range s.clients {
		s.reload(c)
	}
	s.server.start()
	s.wantFates(2*time.Minute, proto.Lost, proto.Won, proto.Lost)
}

func TestFollowerOfTwoAdminsWhoHaveGoneGetsTheRoom(t *testing.T) {
	g := tallyGame(0)
	g.MaxPlayers = 2
	s := inMatch(t, g, reference, 2)
	follower := s.addCrowd(1, guest{})[0]
	s.allWatch(5 * time.Second)
	s.server.crash(s.lives)
	s.clients[0].kill(true)
	s.server.start()
	s.within(10*time.Second, "it follows the next admin", func() bool { return follower.Term().Admin == 2 })
	s.runFor(time.Second)
	s.clients[1].kill(true)
	s.within(2*time.Minute, "it has a lobby", follower.Seated)
}
