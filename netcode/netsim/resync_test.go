package netsim

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/flow"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// awaitResume checks the state in which a resync leaves a room.
func (s *scene) awaitResume(limit time.Duration, resyncs int) {
	s.t.Helper()
	s.everyone(limit, "the resync is done", func(c *client) bool {
		pause := c.View().Pause
		return pause != nil && pause.CanResume
	})
	s.runFor(2 * time.Second)
	for _, c := range s.living() {
		if status := c.Status(); status.Resyncs != resyncs || status.Frame != status.Confirmed || status.Frame != s.living()[0].Status().Frame || c.Phase() != ui.Paused {
			s.t.Fatal(s.stuck("the resync did not leave everyone paused on one frame"))
		}
	}
	s.do(s.living()[1].machine, ui.Command{Do: ui.Resume})
	s.playOn()
}

func TestSecondDesyncCallsAResync(t *testing.T) {
	for gap, resyncs := range map[time.Duration]int{5 * time.Second: 1, 12 * time.Second: 0} {
		s := inMatch(t, tallyGame(0), reference, 3)
		victim := s.clients[2]
		victim.Corrupt(victim.now())
		s.runFor(gap)
		victim.Corrupt(victim.now())
		if resyncs > 0 {
			s.awaitResume(3*time.Second, resyncs)
		}
		s.playOn()
		if status := s.clients[1].Status(); status.Desyncs != 2 || status.Resyncs != resyncs {
			t.Errorf("after a gap of %v: %d desyncs and %d resyncs", gap, status.Desyncs, status.Resyncs)
		}
	}
}

func TestResyncGoesThroughTheServerOrElseTheLinks(t *testing.T) {
	for _, serverDown := range []bool{false, true} {
		s, _ := quirkyMatch(t, 3, 50<<10)
		shared := 0
		s.server.inspect = func(_ proto.Peer, msg *proto.Live) {
			if msg.Snapshot != nil && msg.Snapshot.Share {
				shared++
			}
		}
		if serverDown {
			s.server.crash(s.lives)
		}
		confirmed, linkBytes := s.clients[1].Status().Confirmed, s.linkBytes()
		s.do(0, ui.Command{Do: ui.Resync})
		frame := s.clients[0].Status().Frame
		s.runFor(s.RTT / 2)
		if got := s.clients[0].Status().Frame; got > frame {
			t.Errorf("the admin went on from frame %d to %d before the pause was agreed", frame, got)
		}
		s.runFor(2 * time.Second)
		if overLinks := s.linkBytes()-linkBytes > 100<<10; overLinks != serverDown || (shared == 1) == serverDown || s.clients[1].Status().Frame < confirmed {
			t.Errorf("server down %t: %d snapshots went through it, and %d bytes over the links", serverDown, shared, s.linkBytes()-linkBytes)
		}
		s.awaitResume(time.Second, 1)
	}
}

// Bytes that are spoilt on the way are spoilt for all, and so nobody is out of step.
func TestAdminLoadsTheSameBytesAsEveryone(t *testing.T) {
	s, _ := quirkyMatch(t, 3, 1<<10)
	s.server.inspect = func(_ proto.Peer, msg *proto.Live) {
		if msg.Snapshot != nil && msg.Snapshot.Share {
			msg.Snapshot.Data[len(msg.Snapshot.Data)-1]++
		}
	}
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(2*time.Second, 1)
}

func TestResyncDoesNotSpreadTheAdminsDamage(t *testing.T) {
	s, q := quirkyMatch(t, 3, 1<<10)
	s.stray(q, 0)
	s.advance(100 * time.Millisecond)
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(3*time.Second, 1)
	var report desyncReport
	if s.check(json.Unmarshal(s.clients[1].DesyncReport(), &report)); len(report.Desyncs) != 1 || report.Desyncs[0].Player != "Player 1" {
		t.Errorf("the states that changed are %+v, want only the admin's", report.Desyncs)
	}
}

func TestChatWaitsForTheResync(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	s.do(0, ui.Command{Do: ui.Resync})
	s.runFor(200 * time.Millisecond)
	s.do(1, ui.Command{Do: ui.Say, Text: "what happened?"})
	s.within(2*time.Second, "the line arrives", func() bool { return len(s.clients[0].View().Chat) > 0 })
	if !s.clients[0].View().Pause.CanResume {
		t.Error("the line came through the lock")
	}
}

func TestAdminLeavesAtAnyPointOfAResync(t *testing.T) {
	for after := time.Duration(0); after < 700*time.Millisecond; after += 40 * time.Millisecond {
		s := inMatch(t, tallyGame(0), reference, 3)
		s.do(0, ui.Command{Do: ui.Resync})
		s.advance(after)
		s.clients[0].kill(false)
		s.runFor(5 * time.Second)
		s.do(2, ui.Command{Do: ui.Resume})
		s.playOn()
	}
}

func TestRepeatedFailedResyncsEndInTheLobby(t *testing.T) {
	s, q := quirkyMatch(t, 2, 1<<10)
	q.step = func(machine int, state *bulky, _ netcode.Tick) { state.Noise[0] += byte(machine) }
	s.act = func(c *client) { _ = c.do(ui.Command{Do: ui.Resume}) }
	s.within(time.Minute, "the match is given up", s.allIn(ui.Lobby))
	if c := s.clients[1]; noticed(c, "after 3 failed resyncs. Player 2's game fell out of step twice.") != 1 {
		t.Errorf("the lobby says %v", c.View().Notices)
	}
}

func TestDeepCheckNamesThePartThatDiffers(t *testing.T) {
	s, q := quirkyMatch(t, 2, 1<<10)
	s.do(0, ui.Command{Do: ui.PauseMatch})
	s.runFor(time.Second)
	q.decode = func(state *bulky) error { state.Noise[0] = byte(q.running); return nil }
	s.do(0, ui.Command{Do: ui.Resync})
	s.within(10*time.Second, "the match is given up", s.allIn(ui.Lobby))
	if c := s.clients[0]; noticed(c, "Player 2's game still differs in bulky.Noise.") != 1 {
		t.Errorf("the lobby says %v", c.View().Notices)
	}
}

func TestUnusableSnapshotIsReportedAndChangesNothing(t *testing.T) {
	for want, fail := range map[string]func() error{
		"does not decode: no thanks": func() error { return errors.New("no thanks") },
		"made the game panic: boom":  func() error { panic("boom") },
	} {
		s, q := quirkyMatch(t, 2, 1<<10)
		s.do(0, ui.Command{Do: ui.PauseMatch})
		s.runFor(time.Second)
		s.server.inspect = func(_ proto.Peer, msg *proto.Live) {
			if msg.Snapshot != nil && msg.Snapshot.Share {
				s.server.inspect = nil
				msg.Snapshot.Data[len(msg.Snapshot.Data)-1] = 0xee
			}
		}
		q.decode = func(state *bulky) error {
			if state.Noise[len(state.Noise)-1] == 0xee {
				return fail()
			}
			return nil
		}
		s.do(0, ui.Command{Do: ui.Resync})
		s.awaitResume(5*time.Second, 2)
		if c := s.clients[1]; noticed(c, want) != 1 || c.DesyncReport() != nil {
			t.Errorf("the guest was told %v", c.View().Notices)
		}
	}
}

// choked is a member that the server's snapshots do not reach, nor with links set a peer's.
type choked struct {
	member
	links bool
}

func (m choked) FromServer(now time.Duration, msg proto.Live) {
	if msg.Snapshot == nil {
		m.member.FromServer(now, msg)
	}
}

func (m choked) FromPeer(now time.Duration, from proto.Peer, data []byte) {
	if !m.links || len(data) < flow.LeastChunk {
		m.member.FromPeer(now, from, data)
	}
}

func TestSnapshotThatTheServerLosesGoesOverTheLink(t *testing.T) {
	s, _ := quirkyMatch(t, 3, 8<<10)
	s.clients[2].member = choked{member: s.clients[2].member}
	s.do(0, ui.Command{Do: ui.Resync})
	s.awaitResume(3*time.Second, 1)
}

func TestPlayerWhoDoesNotAnswerAResyncIsDroppedAndRejoins(t *testing.T) {
	s, _ := quirkyMatch(t, 3, 8<<10)
	admin, slow := s.clients[0], s.clients[2]
	sound := slow.member
	slow.member = choked{sound, true}
	s.do(0, ui.Command{Do: ui.Resync})
	s.within(15*time.Second, "the others finish the resync", func() bool { return admin.Phase() == ui.Paused && admin.View().Pause.CanResume })
	if players := admin.Status().Players; players != 2 {
		t.Fatalf("it ended with %d players", players)
	}
	slow.member = sound
	s.within(10*time.Second, "it has its seat again", func() bool { return slow.Status().Seat == 2 })
	s.awaitResume(time.Second, 1)
}

func TestResyncWaitsForNoSpectator(t *testing.T) {
	s := inMatch(t, tallyGame(0), reference, 2)
	watcher := s.join(guest{spectate: true})
	s.playOn()
	watcher.thaw = s.now + 5*time.Second
	s.do(0, ui.Command{Do: ui.Resync})
	s.within(time.Second, "the resync is done", func() bool { pause := s.clients[1].View().Pause; return pause != nil && pause.CanResume })
	s.do(1, ui.Command{Do: ui.Resume})
	s.runFor(5 * time.Second)
	s.playOn()
}

func TestRepairThatTakesTooLongCallsAResync(t *testing.T) {
	s, q := quirkyMatch(t, 3, 8<<10)
	victim := s.clients[2]
	sound := victim.member
	victim.member = choked{sound, true}
	s.stray(q, 2)
	s.within(7*time.Second, "the match pauses", s.allIn(ui.Paused))
	if text := s.clients[1].View().Pause.Text; !strings.Contains(text, "could not be repaired quietly") {
		t.Errorf("the pause says %q", text)
	}
	victim.member = sound
	s.awaitResume(5*time.Second, 1)
}

// The admin's last frame goes wrong. On a fast network the ending comes before the next
// checkpoint, so only its final checksum can show that.
func TestDisputedEndingIsResyncedBeforeAnyResult(t *testing.T) {
	const frames = 301
	s, q := quirkyMatch(t, 3, 1<<10)
	s.RTT = 0
	q.step = func(machine int, state *bulky, f netcode.Tick) {
		switch {
		case f == frames-2:
			state.Tally.Length = frames
		case f == frames-1 && machine == 0:
			state.Noise[0]++
		}
	}
	s.within(10*time.Second, "the match pauses", s.allIn(ui.Paused))
	s.runFor(time.Second)
	if text := s.clients[1].View().Pause.Text; !strings.Contains(text, "ended differently") {
		t.Errorf("the pause says %q", text)
	}
	s.do(1, ui.Command{Do: ui.Resume})
	s.within(5*time.Second, "the match ends", s.allIn(ui.Results))
	var report desyncReport
	if s.check(json.Unmarshal(s.clients[1].DesyncReport(), &report)); len(report.Desyncs) != 1 || report.Desyncs[0].Player != "Player 1" {
		t.Errorf("the states that changed are %+v, want only the admin's", report.Desyncs)
	}
}

func TestDonatedStateThatIsRefusedCallsAResync(t *testing.T) {
	s, q := quirkyMatch(t, 2, 1<<10)
	sound := bulkyGame(1<<10, q).Start(netcode.Setup{}).Noise[5]
	s.stray(q, 0) // The admin wins the tie, and so is the donor.
	q.decode = func(state *bulky) error {
		if q.running == 1 && state.Noise[5] != sound {
			return errors.New("no thanks")
		}
		return nil
	}
	c := s.clients[1]
	s.within(2*time.Second, "a resync begins", func() bool { return c.Status().Resyncs > 0 })
	if noticed(c, "Another player's copy of the match was refused") != 1 {
		t.Errorf("the guest was told %v", c.View().Notices)
	}
}

func TestEveryoneReloadsAtAnyPointOfAResync(t *testing.T) {
	for after := time.Duration(0); after < 700*time.Millisecond; after += 50 * time.Millisecond {
		s := inMatch(t, tallyGame(0), reference, 2)
		s.runFor(5 * time.Second)
		s.do(0, ui.Command{Do: ui.Resync})
		s.advance(after)
		for _, c := range s.living() {
			s.reload(c)
		}
		s.runFor(5 * time.Second)
		s.do(1, ui.Command{Do: ui.Resume})
		s.playOn()
	}
}

func TestUnusableCopyOnTheServerLeadsToALobby(t *testing.T) {
	for name, spoil := range map[string]func(data []byte){
		"another version": func(data []byte) { data[0]++ },
		"a bad state":     func(data []byte) { data[len(data)-1] = 0xee },
	} {
		s, q := quirkyMatch(t, 2, 1<<10)
		q.decode = func(state *bulky) error {
			if state.Noise[len(state.Noise)-1] == 0xee {
				return errors.New("no thanks")
			}
			return nil
		}
		s.server.inspect = func(_ proto.Peer, msg *proto.Live) {
			if msg.Snapshot != nil {
				spoil(msg.Snapshot.Data)
			}
		}
		s.runFor(5 * time.Second)
		for _, c := range s.living() {
			s.reload(c)
		}
		s.within(10*time.Second, name+" is given up", s.allIn(ui.Lobby))
		if c := s.clients[0]; noticed(c, "The server's copy of the match is unusable") != 1 {
			t.Errorf("%s: the player was told %v", name, c.View().Notices)
		}
	}
}
