package room

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// forge sends a message from one member to the others.
func (p *parlour) forge(from int, message []byte) {
	for _, to := range p.members[from].peers {
		to.link.Send(link.Control, message)
	}
}

// usurpations are messages by which the last member would act as admin.
func (p *parlour) usurpations() map[string][]byte {
	rogue := p.members[2]
	stamp, own, next := rogue.term.Stamp, *rogue.term, *rogue.term
	own.Admin, own.Number = rogue.self.ID, own.Number+1
	next.Round, next.Match, next.Mode = next.Round+1, nil, inLobby
	forged := rogue.match.session.Save()
	forged.Data[len(forged.Data)-1]++
	return map[string][]byte{
		"install":          encodeMessage(kindInstall, own.Stamp, installation{Term: &own}, nil),
		"install as admin": encodeMessage(kindInstall, next.Stamp, installation{Term: &next}, nil),
		"propose":          encodeMessage(kindPropose, own.Stamp, proposal{Base: rogue.term, Next: &own}, nil),
		"tell":             encodeMessage(kindTell, stamp, &next, nil),
		"recheck":          encodeMessage(kindRecheck, stamp, 10, nil),
		"donate":           encodeMessage(kindDonate, stamp, donation{From: 2, To: 3}, nil),
		"state":            encodeMessage(kindState, stamp, gift{Frame: forged.Frame}, append([]byte{0}, forged.Data...)),
		"snapshot":         encodeMessage(kindSnapshot, stamp, nil, encodeSnapshot(&own, forged)),
		"shared":           encodeMessage(kindShared, stamp, nil, encodeSnapshot(rogue.term, forged)),
		"chat":             encodeMessage(kindChat, stamp, chatBatch{Lines: []chatLine{{Author: p.members[0].self.Peer, Number: 1, Text: "x"}}}, nil),
	}
}

func TestGuestCannotActAsAdmin(t *testing.T) {
	for name := range newParlour(t, ui.Playing).usurpations() {
		p := newParlour(t, ui.Playing)
		p.forge(2, p.usurpations()[name])
		p.run(3 * time.Second)
		for i, m := range p.members[:2] {
			if s := m.Status(); s.Phase != ui.Playing || s.Admin != (i == 0) || s.Desyncs > 0 || len(m.View().Chat) > 0 || m.match.session.Base().Frame < 60 {
				t.Errorf("after a forged %s, member %d has %+v", name, i, s)
			}
		}
	}
}

func TestMalformedMessageClosesOnlyThatLink(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	rogue := p.members[2]
	change := negotiate.Message{Kind: negotiate.KindUpdate, Property: rogue.game.firstChoice() + 1, Value: "[[1]]"}
	rogue.send(rogue.admin(), kindLobby, change, nil)
	p.run(8 * time.Second)
	if view := p.members[1].View(); view.Members[1].Choices[0][0] != 0 || p.members[1].Status().Players != 2 {
		t.Errorf("the room is %+v", view.Members)
	}
	if problem := rogue.View().Problem; problem == nil || problem.Code != "link-closed" {
		t.Errorf("the sender is told %v", problem)
	}
}

func TestPromiseCannotInventFrames(t *testing.T) {
	p := newParlour(t, ui.Playing)
	admin, rogue := p.members[0], p.members[2]
	known, ballot := rogue.match.session.Known(), admin.term.Stamp
	ballot.Number++
	rows := wire.Shape{Slots: 3, CellBytes: 2}.AppendRows(nil, 0, known+500, func(wire.Frame) []byte { return []byte{1, 7, 1, 7, 1, 7} })
	rogue.election.promised = ballot // so that it makes no honest promise
	rogue.send(rogue.admin(), kindRequest, request{Do: ui.PauseMatch, Seed: rogue.match.seed}, nil)
	rogue.post(rogue.admin(), encodeMessage(kindPromise, ballot, promise{Known: known + 500, Current: true}, rows))
	p.run(200 * time.Millisecond)
	for i, m := range p.members[:2] {
		if s := m.Status(); s.Phase != ui.Paused || s.Confirmed > tick(known)+20 {
			t.Errorf("member %d is %s on frame %d, and the match had got to %d", i, s.Phase, s.Confirmed, known)
		}
	}
}

// The guest first withholds its checksums, until nobody else has a recent agreed state.
func TestOneGuestCannotOutvoteTheRest(t *testing.T) {
	p := newParlour(t, ui.Playing)
	rogue := p.members[2].match
	send := rogue.send
	rogue.send = func(slot int, data []byte) {
		var packet wire.Input
		_ = packet.Parse(data)
		packet.Sum = 0
		send(slot, packet.Append(nil))
	}
	p.run(14 * time.Second)
	saved := rogue.session.Save()
	saved.Data[len(saved.Data)-4] = 99
	if _, err := p.members[2].loadWorld(saved); err != nil {
		t.Fatal(err)
	}
	rogue.send = send
	p.run(2 * time.Second)
	for i, m := range p.members {
		if state := valueOf[[4]int32](m.match.session.ConfirmedWorld().State); state[3] != 0 || m.Status().Desyncs == 0 {
			t.Errorf("member %d has the state %v", i, *state)
		}
	}
}

func TestGuestsWithNoRouteDoNotStallTheMatch(t *testing.T) {
	p := newParlour(t, ui.Playing)
	p.members[2].post(p.members[2].find(p.members[1].self.Peer), []byte{255})
	p.run(5 * time.Second)
	before := p.members[0].Status()
	p.run(20 * time.Second)
	if after := p.members[0].Status(); after.Stalls > before.Stalls || after.Players != 2 {
		t.Errorf("%d players, and %d more stalls", after.Players, after.Stalls-before.Stalls)
	}
	if pause := p.members[2].View().Pause; pause == nil || !strings.HasPrefix(pause.Text, "There is no route to the second") {
		t.Errorf("the one left out is told %+v", pause)
	}
}

func TestGuestCannotWithholdTheResult(t *testing.T) {
	for _, lies := range []bool{false, true} {
		p := newParlour(t, ui.Playing)
		rogue := p.members[2]
		rogue.match.ending = negotiate.NewEnding(rogue.match, false, []int{0}, func(to int, m negotiate.Message) {
			if m.Frames = int32(wire.MaxFrame); lies {
				rogue.sendToSlot(to, kindEnding, m)
			}
		})
		for _, m := range p.members {
			_ = m.Do(p.now, ui.Command{Do: ui.Stop, Value: 1})
		}
		if p.run(endingTime + 2*time.Second); p.members[1].Phase() != ui.Results {
			t.Errorf("lies %t: the others are %s", lies, p.members[1].Phase())
		}
	}
}

func TestNewcomerWhoNeverPromisesDoesNotHoldTheLobby(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	rogue := p.members[2]
	rogue.standAside()
	for !rogue.following.welcomed {
		p.run(20 * time.Millisecond)
		rogue.wantsSeat = false
	}
	rogue.wantsSeat, rogue.election.promised = true, proto.Stamp{Round: 9}
	p.run(newcomerPromiseTime + time.Second)
	if !p.members[0].inOffice() {
		t.Error("the admin still waits for it")
	}
}

func TestChatFloodClosesOnlyTheFloodersLink(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	rogue := p.members[2]
	for n := range 1000 {
		rogue.send(rogue.admin(), kindChat, chatBatch{Offer: true, Lines: []chatLine{{Number: n + 1, Text: "spam"}}}, nil)
	}
	p.run(10 * time.Second)
	if rogue.Phase() != ui.Failed || p.members[1].Phase() != ui.Lobby {
		t.Errorf("the flooder is in phase %s, and the other guest in %s", rogue.Phase(), p.members[1].Phase())
	}
}

func TestReadThatPanicsPressesNothing(t *testing.T) {
	if got := readSafely(func(s *[]int, _ int) int { return 1 + (*s)[0] }, new([]int), 0); got != 0 {
		t.Errorf("got %d", got)
	}
}

func TestMalformedDatagramIsOnlyCounted(t *testing.T) {
	p := newParlour(t, ui.Playing)
	toAdmin := p.members[2].admin().link
	for _, data := range [][]byte{{}, {datagramInput, 1}, {datagramPointer, 200}, {99}} {
		toAdmin.Datagram(data)
	}
	p.run(3 * time.Second)
	if s := p.members[0].Status(); s.Malformed != 4 || s.Players != 3 || s.Stalls > 0 {
		t.Errorf("the admin has %+v", s)
	}
}

func TestGuestWhoNeverAnswersAResetLosesItsSeat(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	admin, rogue := p.members[0], p.members[2]
	rogue.lobby.talks, rogue.wantsSeat = nil, false
	admin.lobby.talks = negotiate.NewAdmin(p.now, lobbyHost{admin}, 0, []int{1, 2}, admin.lobbyData())
	if p.run(negotiate.ResetTimeout - time.Second); admin.Status().Players != 3 {
		t.Fatal("it was dropped early")
	}
	if p.run(2 * time.Second); admin.Status().Players != 2 {
		t.Error("the admin still waits for it")
	}
}

func withSpectator(t *testing.T) (p *parlour, admin, watcher *core) {
	t.Helper()
	p = newParlour(t, ui.Playing)
	admin, watcher = p.members[0], p.members[2]
	watcher.wantsSeat = false
	watcher.standAside()
	p.run(5 * time.Second)
	return p, admin, watcher
}

func TestSilentSpectatorIsNoLongerFed(t *testing.T) {
	p, admin, watcher := withSpectator(t)
	p.lose = func(from proto.ID, _ []byte) bool { return from == watcher.self.ID }
	p.run(viewerLost + time.Second)
	toWatcher := admin.find(watcher.self.Peer).link
	queued := toWatcher.Backlog(link.Bulk)
	if p.run(time.Minute); queued == 0 || toWatcher.Backlog(link.Bulk) > queued {
		t.Errorf("its queue went from %d chunks to %d", queued, toWatcher.Backlog(link.Bulk))
	}
}

// It goes on pinging, so the admin does not take it for gone.
func TestSpectatorThatAcknowledgesNothingHasABoundedQueue(t *testing.T) {
	const linkAck = 3 // the kind of packet
	p, admin, watcher := withSpectator(t)
	stalls := admin.Status().Stalls
	p.lose = func(from proto.ID, packet []byte) bool { return from == watcher.self.ID && packet[0]&15 == linkAck }
	p.run(time.Minute)
	if queued := admin.find(watcher.self.Peer).link.Backlog(link.Bulk); queued != maxFeedBacklog || admin.Status().Stalls > stalls {
		t.Errorf("%d chunks are queued, and the admin has stalled %d times", queued, admin.Status().Stalls-stalls)
	}
	p.lose = nil
	p.run(5 * time.Second)
	if behind := admin.Status().Frame - watcher.Status().Frame; behind > 60 {
		t.Errorf("the spectator is still %d frames behind", behind)
	}
}
