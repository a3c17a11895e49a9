package netsim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// speed runs for a while, and returns the slowest pace of all but one machine. The frames
// that any member shows as confirmed must never change.
func (s *scene) speed(except int, d time.Duration) float64 {
	s.t.Helper()
	var before []netcode.Tick
	for _, c := range s.clients {
		before = append(before, c.Status().Frame)
	}
	// The slow one's last confirmed frame as a player is the last for which it was present.
	confirmed := 0
	s.runUntil(d, func() bool {
		if c := s.clients[except]; c.Status().Seat >= 0 {
			confirmed = c.Stats().Confirmed
		}
		return false
	})
	slowest := 2.0
	for i, c := range s.clients {
		if i == except {
			continue
		}
		slowest = min(slowest, float64(c.Status().Frame-before[i])/60/d.Seconds())
		if played := int(c.Status().Frame) - int(stateOf[tally](c).Absences[except]); s.clients[except].Status().Seat < 0 && played < confirmed {
			s.t.Errorf("it had confirmed %d frames, and machine %d has it present in %d", confirmed, i, played)
		}
	}
	return slowest
}

func TestOthersKeepTheirPaceBesideASlowMachine(t *testing.T) {
	for _, row := range []struct{ players, slow int }{{4, 3}, {4, 0}, {3, 1}, {8, 5}} {
		s := inMatch(t, tallyGame(0), reference, row.players)
		slow, other := s.clients[row.slow], s.clients[(row.slow+1)%row.players]
		slow.stutter(time.Second/2, 20*time.Second)
		if speed := s.speed(row.slow, 20*time.Second); speed < 0.95 {
			t.Errorf("%+v: the others played at %.3f", row, speed)
		}
		if pause := slow.View().Pause; pause == nil || !strings.HasPrefix(pause.Text, "Your machine is not keeping up") || noticed(other, "can't keep up") != 1 {
			t.Errorf("%+v: it is told %+v, and the others %v", row, pause, other.View().Notices)
		}
		s.within(3*time.Second, "it plays again", func() bool { return slow.Status().Seat == row.slow })
		if s.playOn(); slow.Status().Admin {
			t.Errorf("%+v: it has taken the admin's work back", row)
		}
	}
}

func TestPlayerWhoIsOutAtTheEndSeesTheResultAndPlaysTheRematch(t *testing.T) {
	s := inMatch(t, tallyGame(900), reference, 4)
	slow := s.clients[2]
	slow.stutter(time.Second/2, time.Minute)
	s.within(10*time.Second, "it is left out", func() bool { return slow.Status().Seat < 0 })
	s.within(20*time.Second, "the match ends", s.allIn(ui.Results))
	s.check(s.start())
	if status := slow.Status(); status.Seat != 2 || status.Players != 4 {
		t.Errorf("in the rematch it has seat %d of %d", status.Seat, status.Players)
	}
}

func TestOthersKeepTheirPaceBesideASlowLine(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.line(2).lag = 600 * time.Millisecond
	s.speed(2, 5*time.Second) // Finding it out, and its promise, take a few of its round trips.
	if speed := s.speed(2, 30*time.Second); speed < 0.99 || s.clients[2].Status().Seat >= 0 {
		t.Errorf("the others played at %.3f, and it has the seat %d", speed, s.clients[2].Status().Seat)
	}
	s.line(2).lag = 0
	s.within(5*time.Second, "it plays again", func() bool { return s.clients[2].Status().Seat == 2 })
	s.playOn()
}

func TestOthersKeepTheirPaceBesideASlowClock(t *testing.T) {
	for _, rate := range []float64{0.92, 0.75} {
		s := inMatch(t, tallyGame(0), reference, 3)
		c := s.clients[2]
		reading := c.now()
		c.rate = rate
		c.born = s.now - time.Duration(float64(reading)/rate)
		before := s.clients[0].Status().Frame
		if s.runFor(time.Minute); s.clients[0].Status().Frame-before < 3600*95/100 {
			t.Errorf("beside a clock at %v the others played %d frames in a minute", rate, s.clients[0].Status().Frame-before)
		}
	}
}

func TestSingleHiccupCostsNobodyTheirTurn(t *testing.T) {
	s := inMatch(t, tallyGame(0), badLine, 4)
	for _, frozen := range []time.Duration{300 * time.Millisecond, 700 * time.Millisecond, 1200 * time.Millisecond} {
		s.clients[1].thaw = s.now + frozen
		s.runFor(5 * time.Second)
		s.isolate([]int{2}, s.others(2), frozen*2/3)
		s.runFor(5 * time.Second)
	}
	if absences := stateOf[tally](s.clients[0]).Absences; absences != [netcode.MaxPlayers]int32{} {
		t.Errorf("frames missed by seat: %v", absences)
	}
}

func TestHiccupsKeepNobodyOut(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 4)
	slow := s.clients[2]
	for range 3 { // The last of these leaves it 8 seconds to prove itself in.
		s.within(10*time.Second, "it plays", slow.Seated)
		slow.stutter(time.Second/2, 4*time.Second)
		s.within(4*time.Second, "it is left out", func() bool { return slow.Status().Seat < 0 })
		s.runFor(4 * time.Second)
	}
	for range 2 {
		s.isolate([]int{2}, s.others(2), time.Second)
		s.runFor(5 * time.Second)
	}
	if !slow.Seated() {
		t.Errorf("it is told %+v", slow.View().Pause)
	}
}

func TestNetworkThatIsSlowForAllLeavesNobodyOut(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 4)
	s.RTT = 1100 * time.Millisecond
	s.runFor(30 * time.Second)
	if c := s.clients[0]; c.Stats().Stalls < 100 || noticed(c, "can't keep up") > 0 {
		t.Errorf("after %d stalls it says %v", c.Stats().Stalls, c.View().Notices)
	}
}

func TestTwoPlayersAreToldWhoIsSlow(t *testing.T) {
	for _, row := range []struct {
		slow  func(*scene)
		first string
		other string
	}{
		{func(s *scene) { s.clients[1].stutter(time.Second/2, time.Minute) }, "Player 2's machine is not", "Your machine is not"},
		{func(s *scene) { s.line(0).lag = 600 * time.Millisecond }, "Your connection is slow", "Player 1's connection is slow"},
		{func(s *scene) { s.RTT = 1200 * time.Millisecond }, "The connection between you and Player 2", "The connection between you and Player 1"},
	} {
		s := inMatch(t, tallyGame(0), reference, 2)
		if warning := s.clients[0].View().Warning; warning != "" {
			t.Fatal(warning)
		}
		row.slow(s)
		s.runFor(10 * time.Second)
		got := []string{s.clients[0].View().Warning, s.clients[1].View().Warning}
		if !slices.EqualFunc(got, []string{row.first, row.other}, strings.HasPrefix) || !s.allIn(ui.Playing)() {
			t.Errorf("they are told %q, want %q and %q", got, row.first, row.other)
		}
	}
}
