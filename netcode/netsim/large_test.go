package netsim

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// slowUplink is 500 kbit/s.
var slowUplink = Network{RTT: reference.RTT, Bandwidth: 500_000 / 8}

func stalls(clients ...*client) (total int) {
	for _, c := range clients {
		total += c.Stats().Stalls
	}
	return total
}

// The later spectator comes while the admin is sending the server a snapshot.
func TestLargeStateReachesASpectatorOnASlowLine(t *testing.T) {
	t.Parallel()
	for _, after := range []time.Duration{0, 34 * time.Second, 35 * time.Second, 36 * time.Second} {
		s := inMatch(t, bulkyGame(1<<20, new(quirks)), slowUplink, 2)
		s.runFor(after)
		before, began := stalls(s.clients...), s.now
		watcher := s.join(guest{spectate: true})
		s.runFor(10 * time.Second)
		if v := watcher.View(); v.Progress < 0.3 || v.Progress > 0.6 || !strings.Contains(v.Waiting, fmt.Sprintf(": %d%%", int(100*v.Progress))) {
			t.Errorf("after 10 s it is told %q, and a progress of %.2f", v.Waiting, v.Progress)
		}
		s.within(15*time.Second, "it watches", func() bool { return watcher.Status().Frame+60 > s.clients[0].Status().Frame })
		if t.Logf("it took %v", s.now-began); stalls(s.clients[:2]...) > before {
			t.Errorf("the players stalled %d times", stalls(s.clients[:2]...)-before)
		}
		s.playOn()
	}
}

func TestLargeStateIsResyncedOnASlowLine(t *testing.T) {
	s := inMatch(t, bulkyGame(1<<20, new(quirks)), slowUplink, 3)
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(25*time.Second, 1)
}

// relayOnly is a member that opens no WebRTC link.
type relayOnly struct{ member }

func (relayOnly) Links() []proto.Peer { return nil }

func TestEveryoneReloadsWhateverTheSizeAndRoute(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		size    int
		line    Network
		relayed bool
		after   time.Duration
	}{
		{100, reference, false, 0}, {100 << 10, reference, true, 10 * time.Second}, {1 << 20, reference, false, 10 * time.Second},
		{1 << 20, slowUplink, true, 40 * time.Second}, {1 << 20, slowUplink, false, 60 * time.Second},
	} {
		s := inLobby(t, bulkyGame(row.size, new(quirks)), row.line, 2)
		if c := s.clients[1]; row.relayed {
			c.member = relayOnly{c.member}
			c.closeLink(s.clients[0])
			s.clients[0].closeLink(c)
		}
		s.begun()
		before := stalls(s.clients...)
		s.runFor(row.after)
		frame := s.clients[0].Status().Confirmed
		if route := s.clients[0].Status().Peers[0].Route; stalls(s.clients...) > before || (route == ui.Relay) != row.relayed {
			t.Errorf("%+v: %d stalls, by the route %s", row, stalls(s.clients...)-before, route)
		}
		for _, c := range s.living() {
			s.reload(c)
		}
		s.within(5*time.Second, "one has the match", func() bool { return s.clients[0].Status().Seat >= 0 || s.clients[1].Status().Seat >= 0 })
		if lost := frame - max(s.clients[0].Status().Confirmed, s.clients[1].Status().Confirmed); lost > 2*60 {
			t.Errorf("%+v: the match went back by %d frames", row, lost)
		}
		s.within(30*time.Second, "both play", s.allIn(ui.Playing))
		s.playOn()
	}
}

func TestJournalOutlastsTheAdminWhoBeganIt(t *testing.T) {
	t.Parallel()
	s := inMatch(t, bulkyGame(1<<20, new(quirks)), slowUplink, 3)
	s.runFor(15 * time.Second)
	s.clients[0].kill(true)
	s.runFor(8 * time.Second) // The new admin's own snapshot takes longer.
	frame := s.clients[1].Status().Confirmed
	for _, c := range s.living() {
		s.reload(c)
	}
	s.within(5*time.Second, "it is back", func() bool { return s.clients[1].Status().Confirmed > frame-2*60 })
}

func TestEveryoneIsToldOfAMatchThatIsLost(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 3)
	s.server.crash(s.lives)
	for _, c := range s.living() {
		s.reload(c)
	}
	s.server.record.Copy = nil // It had yet to store one.
	s.server.start()
	s.within(70*time.Second, "they are in a lobby", s.allIn(ui.Lobby))
	for _, c := range s.clients {
		if noticed(c, "could not be continued") != 1 {
			t.Errorf("machine %d was told %v", c.machine, c.View().Notices)
		}
	}
}
