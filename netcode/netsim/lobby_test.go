package netsim

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func (s *scene) sameLobby() {
	s.t.Helper()
	s.runFor(time.Second)
	first := s.living()[0]
	for _, c := range s.living() {
		if got, want := c.Status().Setup, first.Status().Setup; got != want || !reflect.DeepEqual(c.View().Pieces, first.View().Pieces) {
			s.t.Fatalf("machine %d has lobby %s with %v, and machine %d has %s with %v", c.machine, got, c.View().Pieces, first.machine, want, first.View().Pieces)
		}
	}
}

func setupOf(t *testing.T, c *client) netcode.Setup {
	t.Helper()
	replay, err := netcode.OpenReplay(tallyGame(0), c.Replay())
	if err != nil {
		t.Fatal(err)
	}
	return replay.Setup()
}

func TestWhatIsConfirmedIsPlayed(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3)
	s.do(1, ui.Command{Do: ui.Set, Index: 0, Value: 1})
	s.do(2, ui.Command{Do: ui.Set, Index: 0, Value: 2})
	s.do(2, ui.Command{Do: ui.Set, Index: 1, Value: 1})
	s.do(1, ui.Command{Do: ui.Choose, Picks: []int{1, 0}})
	s.do(0, ui.Command{Do: ui.Computers, Value: 1})
	s.do(2, ui.Command{Do: ui.Grab, Index: 0})
	s.do(2, ui.Command{Do: ui.Release, X: 70, Y: 80})
	s.sameLobby()
	shown := s.clients[2].View()
	s.check(s.start())
	for _, c := range s.clients {
		setup := setupOf(t, c)
		if !slices.Equal(setup.Settings, shown.Settings) || setup.Settings[0] == 0 || setup.Settings[1] != 1 ||
			!reflect.DeepEqual(setup.Players[1].Choices, [][]int{{1, 0}}) || len(setup.Players) != 4 || !setup.Players[3].Computer ||
			!slices.Contains(setup.Pieces, netcode.Piece{X: 70, Y: 80}) {
			t.Errorf("machine %d plays %+v", c.machine, setup)
		}
	}
	s.playOn()
}

func TestChangesWithdrawConfirmations(t *testing.T) {
	for _, test := range []struct {
		notice string
		change func(*scene)
	}{
		{"Player 3 set Speed to Fast.", func(s *scene) { s.do(2, ui.Command{Do: ui.Set, Value: 2}) }},
		{"Player 3 changed their Team.", func(s *scene) { s.do(2, ui.Command{Do: ui.Choose, Picks: []int{1}}) }},
		{"Player 3 rearranged the table.", func(s *scene) {
			s.do(2, ui.Command{Do: ui.Grab})
			s.do(2, ui.Command{Do: ui.Release, X: 50, Y: 50})
		}},
		{"Player 4 joined.", func(s *scene) { s.join(guest{}) }},
		{"", func(s *scene) {
			s.do(2, ui.Command{Do: ui.Say, Text: "hello"})
			s.do(2, ui.Command{Do: ui.Point, X: 5, Y: 5})
		}},
	} {
		s := inLobby(t, tallyGame(0), reference, 3)
		s.do(0, ui.Command{Do: ui.Ready})
		s.do(1, ui.Command{Do: ui.Ready})
		s.runFor(time.Second)
		test.change(s)
		s.runFor(2 * time.Second)
		for _, c := range s.clients[:2] {
			members, kept := c.View().Members, test.notice == ""
			if members[0].Ready != kept || members[1].Ready != kept || noticed(c, test.notice) == 0 {
				t.Errorf("%q: machine %d shows %+v and %v", test.notice, c.machine, members, c.View().Notices)
			}
		}
	}
}

func TestUnreadyHoldsTheMatchBack(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.do(1, ui.Command{Do: ui.Ready})
	s.runFor(time.Second)
	s.do(1, ui.Command{Do: ui.Unready})
	s.do(0, ui.Command{Do: ui.Ready}) // before the cancel has come
	s.runFor(2 * time.Second)
	s.everyone(0, "only the admin is ready", func(c *client) bool {
		members := c.View().Members
		return c.Phase() == ui.Lobby && members[0].Ready && !members[1].Ready
	})
	s.do(1, ui.Command{Do: ui.Ready})
	s.playOn()
}

func TestLoserOfARaceForAPieceIsToldWhoWon(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Grab})
	s.do(1, ui.Command{Do: ui.Grab})
	s.runFor(time.Second)
	s.do(1, ui.Command{Do: ui.Drag, X: 90, Y: 90})
	s.do(0, ui.Command{Do: ui.Release, X: 60, Y: 60})
	s.sameLobby()
	if loser := s.clients[1]; noticed(loser, "Player 1 got to that piece first.") != 1 || loser.View().Dragging != -1 {
		t.Errorf("the loser drags piece %d, and was told %v", loser.View().Dragging, loser.View().Notices)
	}
}

func TestChatWithinItsLimitsClosesNoLink(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	say := func(text string) string { return fmt.Sprint(s.clients[1].do(ui.Command{Do: ui.Say, Text: text})) }
	answers := map[string]bool{say(strings.Repeat("é", 401)): true}
	for range 30 {
		for range 40 {
			answers[say(strings.Repeat("é", 400))] = true
		}
		s.runFor(time.Second)
	}
	if got, want := slices.Sorted(maps.Keys(answers)), []string{
		"<nil>",
		"A line of chat can have 400 characters, and this has 401.",
		"You are writing too fast: wait a moment.",
		"Your last lines have not been delivered yet: wait a moment.",
	}; !slices.Equal(got, want) {
		t.Errorf("the answers were %q", got)
	}
	s.check(s.start())
}

func TestRefusedCommandsSayWhy(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 2)
	for want, cmd := range map[string]ui.Command{
		"Team would cost 6 points, and the budget is 4.": {Do: ui.Choose, Picks: []int{1, 1}},
		"The game has no option 7 of setting 0.":         {Do: ui.Set, Value: 7},
		"Only the room's admin can do that.":             {Do: ui.Kick, Value: 1},
		"Only a player can do that, during a match.":     {Do: ui.PauseMatch},
		"The input delay can be from 0 to 15 frames.":    {Do: ui.Delay, Value: 99},
		`There is no command "dance".`:                   {Do: "dance"},
	} {
		if err := s.clients[1].do(cmd); err == nil || err.Error() != want {
			t.Errorf("%+v: got %v, want %q", cmd, err, want)
		}
	}
}

func TestRefusalKeepsALabelInAnyScript(t *testing.T) {
	game := tallyGame(0)
	game.Lobby.Choices[0].Label = "équipe"
	err := inLobby(t, game, reference, 1).clients[0].do(ui.Command{Do: ui.Choose, Picks: []int{7}})
	if want := "Équipe has no option 7."; err == nil || err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestEveryoneIsToldWhyAMatchCannotStart(t *testing.T) {
	game := tallyGame(0)
	start := game.Start
	game.Start = func(setup netcode.Setup) tally {
		if setup.Settings[0] == 2 {
			panic("too fast")
		}
		return start(setup)
	}
	s := inLobby(t, game, reference, 2)
	s.do(1, ui.Command{Do: ui.Set, Value: 2})
	s.sameLobby()
	for try := 1; try <= 2; try++ {
		s.do(0, ui.Command{Do: ui.Ready})
		s.do(1, ui.Command{Do: ui.Ready})
		s.runFor(2 * time.Second)
		s.everyone(0, "all are told, and are no longer ready", func(c *client) bool {
			return noticed(c, "too fast") == try && !c.View().Members[c.machine].Ready
		})
	}
	s.do(1, ui.Command{Do: ui.Set, Value: 1})
	s.check(s.start())
	s.playOn()
}

func TestOneWhoConcedesWatchesTheRestAndPlaysTheNext(t *testing.T) {
	s := inMatch(t, tallyGame(900), reference, 3)
	s.join(guest{spectate: true})
	s.playOn()
	s.do(0, ui.Command{Do: ui.Abort})
	s.runFor(time.Second)
	for _, c := range s.clients[:4] {
		if status := c.Status(); noticed(c, "Player 1 conceded.") != 1 || status.Players != 2 {
			t.Errorf("machine %d has %d players, and was told %v", c.machine, status.Players, c.View().Notices)
		}
	}
	back := s.reload(s.clients[0])
	if s.playOn(); back.Status().Seat >= 0 {
		t.Error("a reload has undone it")
	}
	s.within(15*time.Second, "the match ends", s.allIn(ui.Results))
	s.within(time.Second, "it has its seat again", func() bool { return back.Status().Seat == 0 })
}

func TestNewAdminCarriesTheLobbyOn(t *testing.T) {
	for _, graceful := range []bool{true, false} {
		s := inLobby(t, tallyGame(0), reference, 3)
		s.do(0, ui.Command{Do: ui.Grab})
		s.do(0, ui.Command{Do: ui.Release, X: 60, Y: 60})
		s.do(0, ui.Command{Do: ui.Set, Value: 2})
		s.sameLobby()
		if admin := s.clients[0]; graceful {
			admin.Leave(admin.now())
		} else {
			admin.kill(false)
		}
		s.do(2, ui.Command{Do: ui.Choose, Picks: []int{1}}) // The old admin never passes this on.
		s.within(15*time.Second, "the seat is given up", func() bool { return len(s.clients[1].View().Members) == 2 })
		s.sameLobby()
		s.check(s.start())
		setup := setupOf(t, s.clients[1])
		if !s.clients[1].Status().Admin || setup.Settings[0] != 2 || setup.Players[1].Choices[0][0] != 1 || !slices.Contains(setup.Pieces, netcode.Piece{X: 60, Y: 60}) {
			t.Errorf("graceful %t: the match has %+v", graceful, setup)
		}
	}
}

func TestReloadInTheLobbyKeepsSeatAndChoices(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3)
	s.do(1, ui.Command{Do: ui.Choose, Picks: []int{1}})
	s.sameLobby()
	c := s.reload(s.clients[1])
	s.within(3*time.Second, "it is back", s.allIn(ui.Lobby))
	s.sameLobby()
	if me := c.View().Members[1]; c.Status().Seat != 1 || me.Choices[0][0] != 1 {
		t.Errorf("it came back to seat %d as %+v", c.Status().Seat, me)
	}
}

func TestInviteWorksWhileTheCreatorIsAway(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 1)
	s.do(0, ui.Command{Do: ui.Set, Value: 2})
	s.do(0, ui.Command{Do: ui.Choose, Picks: []int{1}})
	s.clients[0].thaw = s.now + 45*time.Second
	s.isolate([]int{0}, []int{Server, 1}, 45*time.Second)
	s.runFor(20 * time.Second)
	friend := s.join(guest{})
	s.within(6*time.Second, "the friend reaches the lobby", func() bool { return friend.Phase() == ui.Lobby })
	s.everyone(35*time.Second, "they meet", func(c *client) bool { return c.Status().Players == 2 })
	s.sameLobby()
	if view := friend.View(); view.Settings[0] != 2 || view.Members[1].Choices[0][0] != 1 {
		t.Errorf("the creator's lobby has become %v and %+v", view.Settings, view.Members)
	}
}

func TestNoRouteToTheAdminIsSaid(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 1)
	host := s.clients[0]
	s.server.lose = func(msg proto.Live) bool { return msg.Relay != nil }
	s.isolate([]int{0}, []int{1}, 8*time.Second)
	s.after(8*time.Second, func() { s.server.lose = nil })
	friend := s.join(guest{})
	s.within(6*time.Second, "the friend is told", func() bool { return strings.HasPrefix(friend.View().Waiting, "There is no route to Player 1,") })
	if !host.Status().Admin {
		t.Error("a host who answers the server has lost the lobby")
	}
	s.within(5*time.Second, "they meet", s.allIn(ui.Lobby))
}

func TestChatSurvivesAChangeOfAdmin(t *testing.T) {
	s := inLobby(t, tallyGame(0), Network{RTT: reference.RTT, Jitter: 30 * time.Millisecond, Loss: 0.1, Duplicate: 0.1}, 4)
	var want []string
	for n := range 30 {
		if n == 10 {
			s.clients[0].kill(false)
		}
		want = append(want, fmt.Sprintf("<b>%d</b>", n))
		s.do(2, ui.Command{Do: ui.Say, Text: " " + want[n] + "\r\n"})
		s.runFor(200 * time.Millisecond)
	}
	s.join(guest{spectate: true})
	s.runFor(10 * time.Second)
	for _, c := range s.living() {
		var got []string
		for _, line := range c.View().Chat {
			got = append(got, line.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("machine %d has %q", c.machine, got)
		}
	}
}

func TestLongChatReachesNewcomersAndStaysScrolledAway(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3)
	s.do(2, ui.Command{Do: ui.Say, Text: "old"})
	for range 100 {
		s.runFor(200 * time.Millisecond)
		s.do(0, ui.Command{Do: ui.Say, Text: strings.Repeat("<", 400)})
	}
	heir := s.reload(s.clients[1])
	s.runFor(4 * time.Second)
	s.clients[0].Leave(s.clients[0].now())
	s.runFor(4 * time.Second)
	if chat := heir.View().Chat; !heir.Status().Admin || len(chat) != 100 || chat[99].Text == "old" {
		t.Errorf("the new admin has %d lines", len(chat))
	}
}

func TestLockAndKick(t *testing.T) {
	s := inLobby(t, tallyGame(0), reference, 3)
	s.do(0, ui.Command{Do: ui.Lock, Value: 1})
	s.do(0, ui.Command{Do: ui.Kick, Value: s.clients[2].View().Me})
	s.runFor(time.Second)
	stranger := s.join(guest{})
	s.runFor(time.Second)
	if kicked := s.clients[2].refusal; kicked == nil || kicked.Code != proto.Kicked || stranger.refusal == nil || stranger.refusal.Code != proto.RoomLocked {
		t.Fatalf("the refusals are %v and %v", kicked, stranger.refusal)
	}
	if got := s.clients[1].Status().Players; got != 2 {
		t.Errorf("%d players are left, though the kicked one stays", got)
	}
}

func TestAloneAgainstTheComputer(t *testing.T) {
	s := inLobby(t, tallyGame(200), reference, 1)
	s.do(0, ui.Command{Do: ui.Ready})
	if s.runFor(time.Second); s.clients[0].View().Waiting != "Waiting for another player." {
		t.Fatalf("the lobby says %q", s.clients[0].View().Waiting)
	}
	s.do(0, ui.Command{Do: ui.Computers, Value: 1})
	for range 12 {
		s.check(s.start())
		s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
		s.check(s.verify(s.clients[0]))
	}
	if m := s.clients[0].View().Members; m[0].Wins+m[1].Wins != 12 || m[1].Wins == 0 {
		t.Errorf("the score is %d to %d", m[0].Wins, m[1].Wins)
	}
}
