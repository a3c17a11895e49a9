package room

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The third member is the rogue, or else a fourth that joins.
const thirdID, fourthID proto.ID = 3, 4

// usurpations are messages by which the third member would act as admin.
func (p *parlour) usurpations() map[string][]byte {
	current := p.members[2].me.Term()
	stamp, own, next := current.Stamp, *current, *current
	own.Admin, own.Number = thirdID, own.Number+1
	next.Round, next.Match, next.Mode = next.Round+1, nil, term.Lobby
	_, forged := p.snapshot(2)
	forged.Data[len(forged.Data)-1]++
	line := proto.ChatLine{Author: p.members[0].roster.Self.Peer, Number: 1, Text: "x"}
	return map[string][]byte{
		"install":          message.Encode(message.Install, own.Stamp, message.InstallBody{Term: &own}, nil),
		"install as admin": message.Encode(message.Install, next.Stamp, message.InstallBody{Term: &next}, nil),
		"propose":          message.Encode(message.Propose, own.Stamp, message.ProposeBody{Base: current, Next: &own}, nil),
		"tell":             message.Encode(message.Tell, stamp, &next, nil),
		"recheck":          message.Encode(message.Recheck, stamp, 10, nil),
		"donate":           message.Encode(message.Donate, stamp, message.DonateBody{From: 2, To: 3}, nil),
		"state":            message.Encode(message.State, stamp, message.StateBody{Frame: forged.Frame}, wire.Pack(forged.Data)),
		"snapshot":         message.Encode(message.Snapshot, stamp, nil, match.EncodeSnapshot(&own, forged.Saved)),
		"shared":           message.Encode(message.Shared, stamp, nil, match.EncodeSnapshot(current, forged.Saved)),
		"chat":             message.Encode(message.Chat, stamp, message.ChatBody{Lines: []proto.ChatLine{line}}, nil),
	}
}

func TestGuestCannotActAsAdmin(t *testing.T) {
	for name := range newParlour(t, ui.Playing).usurpations() {
		p := newParlour(t, ui.Playing)
		p.forge(2, p.usurpations()[name])
		p.run(3 * time.Second)
		for i, m := range p.members[:2] {
			s := m.Status()
			undisturbed := s.Phase == ui.Playing && s.Desyncs == 0 && m.matches.Latest().Agreed() >= 60
			if !undisturbed || s.Admin != (i == 0) || len(m.View().Chat) > 0 {
				t.Errorf("after a forged %s, member %d has %+v", name, i, s)
			}
		}
	}
}

func TestAdminCannotAnnounceAWin(t *testing.T) {
	p := newParlour(t, ui.Playing)
	admin := p.members[0]
	next := *admin.me.Term()
	next.Mode, next.Match = term.Lobby, nil
	next.Last = &proto.Result{MatchID: admin.Match(), Players: []proto.Standing{{Member: 1, Won: true}, {Member: 2}, {Member: 3}}}
	admin.members.NextRound(next)
	p.run(time.Second)
	if v := p.verdict(); p.members[1].Phase() != ui.Results || v.FateOfEntrant(v.Entrants[0]) == proto.Won {
		t.Errorf("the server has %+v", v)
	}
	for _, voice := range p.record.Voices {
		if voice.Said.Stand != proto.Objects {
			t.Errorf("member %d says %+v", voice.ID, voice.Said)
		}
	}
}

func TestAdminCannotHoldAResultBack(t *testing.T) {
	for name, then := range map[string]func(*parlour){
		"they wait":  func(p *parlour) { p.run(11 * time.Second) },
		"they leave": func(p *parlour) { p.members[1].Leave(p.now); p.members[2].Leave(p.now); p.run(2 * time.Second) },
	} {
		p := newParlour(t, ui.Playing)
		p.rewrite(1, message.Ending, nothing)
		p.everyone(ui.Command{Do: ui.Stop, Value: 1})
		if p.run(time.Second); p.members[1].Phase() != ui.Playing {
			t.Fatal("the result got through")
		}
		then(p)
		if v := p.verdict(); !v.Agreed || !v.Versions[0].Stopped || v.Versions[0].Abandoned || !slices.Contains(v.Versions[0].By, 2) {
			t.Errorf("when %s, the server has %+v", name, v)
		}
	}
}

func TestMalformedMessageClosesOnlyThatLink(t *testing.T) {
	const secondPlayersChoices = 5
	p := newParlour(t, ui.Lobby)
	rogue := p.members[2]
	rogue.me.Send(rogue.me.Admin(), message.Lobby, negotiate.Message{Kind: negotiate.KindUpdate, Property: secondPlayersChoices, Value: "[[1]]"}, nil)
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
	known := p.members[2].matches.Log().Known()
	rows := wire.Shape{Slots: 3, CellBytes: 2}.AppendRows(nil, 0, known+500, func(wire.Frame) []byte { return []byte{1, 7, 1, 7, 1, 7} })
	p.rewrite(thirdID, message.Promise, func(m message.Message) []byte {
		return message.Encode(m.Kind, m.Stamp, message.PromiseBody{Known: known + 500, Current: true}, rows)
	})
	p.everyone(ui.Command{Do: ui.PauseMatch})
	p.run(200 * time.Millisecond)
	for i, m := range p.members[:2] {
		if s := m.Status(); s.Phase != ui.Paused || s.Players != 2 || s.Confirmed > netcode.Tick(known)+20 {
			t.Errorf("member %d is %s with %d players on frame %d, and the match had got to %d", i, s.Phase, s.Players, s.Confirmed, known)
		}
	}
}

// The guest first withholds its checksums, until nobody else has a recent agreed state.
func TestOneGuestCannotOutvoteTheRest(t *testing.T) {
	p := newParlour(t, ui.Playing)
	p.tamper = func(from, _ proto.ID, packet []byte) []byte {
		var input wire.Input
		if from != thirdID || packet[0]&15 != linkDatagram || input.Parse(packet[linkHeader+1:]) != nil {
			return packet
		}
		input.Sum = 0
		return input.Append(packet[: linkHeader+1 : linkHeader+1])
	}
	if p.run(14 * time.Second); p.members[0].matches.Latest().Agreed() > 60 {
		t.Fatal("the checksums got through")
	}
	_, forged := p.snapshot(2)
	forged.Data[len(forged.Data)-4] = 99
	p.hand(2, message.Donate, message.DonateBody{From: 0, To: term.Only(2)}, nil)
	p.hand(2, message.State, message.StateBody{Frame: forged.Frame}, wire.Pack(forged.Data))
	p.tamper = nil
	p.run(2 * time.Second)
	for i, m := range p.members {
		var state [4]int32
		if m.Scene(p.now, func(s *ui.Scene[[4]int32]) { state = *s.State }); state[0] == 0 || state[3] != 0 || m.Status().Desyncs == 0 {
			t.Errorf("member %d has the state %v", i, state)
		}
	}
}

func TestGuestsWithNoRouteDoNotStallTheMatch(t *testing.T) {
	p := newParlour(t, ui.Playing)
	p.link(2, 1).Send(link.Control, []byte{255})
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
	lie := func(m message.Message) []byte {
		return message.Encode(m.Kind, m.Stamp, negotiate.Message{Kind: negotiate.KindReady, Frames: int32(wire.MaxFrame)}, nil)
	}
	for name, instead := range map[string]func(message.Message) []byte{"silence": nothing, "a lie": lie} {
		p := newParlour(t, ui.Playing)
		p.rewrite(thirdID, message.Ending, instead)
		p.everyone(ui.Command{Do: ui.Stop, Value: 1})
		if p.run(time.Second); p.members[1].Phase() == ui.Results && name == "silence" {
			t.Fatal("it was not waited for")
		}
		if p.run(11 * time.Second); p.members[1].Phase() != ui.Results {
			t.Errorf("after %s the others are %s", name, p.members[1].Phase())
		}
	}
}

func TestNewcomerWhoNeverPromisesDoesNotHoldTheLobby(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	p.rewrite(fourthID, message.Promise, nothing)
	if p.join(false); p.members[0].me.Role() != membership.Voter {
		t.Fatal("the admin holds no ballot for it")
	}
	if p.run(3 * time.Second); p.members[0].me.Role() != membership.Player {
		t.Error("the admin still waits for it")
	}
}

func TestChatFloodClosesOnlyTheFloodersLink(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	rogue := p.members[2]
	for n := range 1000 {
		rogue.me.Send(rogue.me.Admin(), message.Chat, message.ChatBody{Offer: true, Lines: []proto.ChatLine{{Number: n + 1, Text: "spam"}}}, nil)
	}
	p.run(10 * time.Second)
	if rogue.Phase() != ui.Failed || p.members[1].Phase() != ui.Lobby {
		t.Errorf("the flooder is in phase %s, and the other guest in %s", rogue.Phase(), p.members[1].Phase())
	}
}

func TestMalformedDatagramIsOnlyCounted(t *testing.T) {
	p := newParlour(t, ui.Playing)
	for _, data := range [][]byte{{}, {message.InputDatagram, 1}, {message.PointerDatagram, 200}, {99}} {
		p.link(2, 0).Datagram(data)
	}
	p.run(3 * time.Second)
	if s := p.members[0].Status(); s.Malformed != 4 || s.Players != 3 || s.Stalls > 0 {
		t.Errorf("the admin has %+v", s)
	}
}

func TestGuestWhoNeverAnswersAResetLosesItsSeat(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	p.rewrite(fourthID, message.Lobby, nothing)
	p.join(false)
	if p.run(negotiate.ResetTimeout - time.Second); p.members[0].Status().Players != 4 {
		t.Fatal("it was dropped early")
	}
	p.rewrite(fourthID, message.Hello, nothing) // so that it stays out
	if p.run(2 * time.Second); p.members[0].Status().Players != 3 {
		t.Error("the admin still waits for it")
	}
}

func withSpectator(t *testing.T) *parlour {
	t.Helper()
	p := newParlour(t, ui.Playing)
	p.join(true)
	p.run(5 * time.Second)
	return p
}

// lose drops the spectator's packets that match.
func (p *parlour) lose(match func(packet []byte) bool) {
	p.tamper = func(from, _ proto.ID, packet []byte) []byte {
		if from == fourthID && match(packet) {
			return nil
		}
		return packet
	}
}

func TestSilentSpectatorIsNoLongerFed(t *testing.T) {
	p := withSpectator(t)
	p.lose(func([]byte) bool { return true })
	p.run(9 * time.Second)
	queued := p.link(0, 3).Backlog(link.Bulk)
	if p.run(time.Minute); queued == 0 || p.link(0, 3).Backlog(link.Bulk) > queued {
		t.Errorf("its queue went from %d chunks to %d", queued, p.link(0, 3).Backlog(link.Bulk))
	}
}

// It goes on pinging, so the admin does not take it for gone.
func TestSpectatorThatAcknowledgesNothingHasABoundedQueue(t *testing.T) {
	const maxBacklog = 400
	p := withSpectator(t)
	admin, watcher := p.members[0], p.members[3]
	stalls := admin.Status().Stalls
	p.lose(func(packet []byte) bool { return packet[0]&15 == linkAck })
	p.run(time.Minute)
	if queued := p.link(0, 3).Backlog(link.Bulk); queued != maxBacklog || admin.Status().Stalls > stalls {
		t.Errorf("%d chunks are queued, and the admin has stalled %d times", queued, admin.Status().Stalls-stalls)
	}
	p.tamper = nil
	p.run(5 * time.Second)
	if behind := admin.Status().Frame - watcher.Status().Frame; behind > 60 {
		t.Errorf("the spectator is still %d frames behind", behind)
	}
}
