package signal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
)

func TestSignalsAndRelaysStayInTheirRoom(t *testing.T) {
	s := start(t, Config{})
	ann := s.enter("")
	bob := s.enter(strings.ToLower(strings.ReplaceAll(ann.code, "-", " ")))
	stranger := s.enter("")
	twin := s.enter(stranger.code)
	if twin.peer != bob.peer || stranger.code == ann.code {
		t.Fatal("the test needs two rooms whose members have the same IDs")
	}

	ann.Send(proto.Live{Signal: &proto.Signal{Peer: bob.peer, Data: "offer"}})
	ann.Send(proto.Live{Relay: &proto.Relay{Peer: bob.peer.ID, Data: []byte("input")}})
	if got := bob.await(func(m proto.Live) bool { return m.Signal != nil }).Signal; *got != (proto.Signal{Peer: ann.peer, Data: "offer"}) {
		t.Errorf("signal = %+v", got)
	}
	if got := bob.await(func(m proto.Live) bool { return m.Relay != nil }).Relay; got.Peer != ann.peer.ID || string(got.Data) != "input" {
		t.Errorf("relay = %+v", got)
	}
	if slices.ContainsFunc(twin.sync(), func(m proto.Live) bool { return m.Signal != nil || m.Relay != nil }) {
		t.Error("a message reached another room")
	}
}

// The server spells these characters with six bytes each, where the sender used one.
func TestLargestSignalFitsInAMessage(t *testing.T) {
	s := start(t, Config{})
	ann := s.enter("")
	bob := s.wire(ann.code, nil)
	bob.enter()
	data := strings.Repeat("<", rooms.MaxSignalBytes)
	bob.sendRaw([]byte(`{"signal":{"peer":{"id":1,"life":1},"data":"`+data+`"}}`), false)
	if got := ann.await(func(m proto.Live) bool { return m.Signal != nil }).Signal; got.Data != data {
		t.Errorf("%d of %d bytes came", len(got.Data), len(data))
	}
}

func TestJoinRefusals(t *testing.T) {
	s := start(t, Config{})
	wantRefusal(t, s.guest(proto.NewCode()).turnedAway(), refuse.ErrNoRoom)

	p := s.guest(s.enter("").code)
	p.join.Game = "test/2"
	wantCode(t, p.turnedAway(), proto.OtherGame)

	p = s.guest("")
	p.join.Token = "short"
	wantCode(t, p.turnedAway(), proto.BadMessage)
	if n := s.count("rooms"); n != 1 {
		t.Errorf("%d rooms; a refused join must leave none behind", n)
	}
}

func TestTokenTakesTheSeatFromAHalfOpenSocket(t *testing.T) {
	s := start(t, Config{})
	old := s.enter("")
	back := s.again(old).enter()
	if back.peer != old.peer {
		t.Fatalf("came back as %v, was %v", back.peer, old.peer)
	}
	wantCode(t, old.ending(), proto.Replaced)
	testenv.Eventually(t, "the old socket is gone", func() bool { return s.gateway.Connections() == 1 })
	back.sync() // The old socket's end did not take the member offline.
}

// The room grants a match to the last player only if the other is known to have
// ended, and not to be playing on out of hearing.
func TestHangingUpIsToldFromReconnecting(t *testing.T) {
	for name, tc := range map[string]struct {
		end     func(*wire)
		granted bool
	}{
		"close frame":   {func(w *wire) { _ = w.Close(1001, "") }, true},
		"process dies":  {func(w *wire) { _ = w.CloseNow() }, true},
		"means to come": {func(w *wire) { _ = w.Close(proto.CloseToReconnect, "") }, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, Config{})
			ann := s.enter("")
			bob, cat := s.wire(ann.code, nil), s.wire(ann.code, nil)
			_, bobPeer := bob.enter()
			_, catPeer := cat.enter()
			term := ann.startMatch(bobPeer, catPeer)
			tc.end(bob)
			tc.end(cat)
			ann.awaitRoom(func(r *proto.Room) bool { return !r.Members[1].Online && !r.Members[2].Online })

			next := term
			next.Number, next.Seats = 2, []proto.Peer{ann.peer, {ID: bobPeer.ID}, {ID: catPeer.ID}}
			ann.Send(proto.Live{Claim: &proto.Claim{Base: term.Stamp, Term: next}})
			before := ann.sync()
			testenv.Check(t, s.saved(ann.code))
			if got := slices.ContainsFunc(append(before, ann.sync()...), func(m proto.Live) bool { return m.Grant != nil }); got != tc.granted {
				t.Errorf("granted = %v, want %v", got, tc.granted)
			}
		})
	}
}

func TestQuickMatchPairsStrangersOfOneGame(t *testing.T) {
	s := start(t, Config{})
	private := s.enter("")
	other := s.guest("")
	other.join.Game, other.join.Quick = "other/1", true
	other.enter()

	var crowd []*player
	for range 10 {
		crowd = append(crowd, s.guest(""))
	}
	for _, p := range crowd { // all at once
		p.join.Quick = true
		p.Send(proto.Live{Join: &p.join})
	}
	sizes := map[string]int{}
	for _, p := range crowd {
		sizes[p.await(func(m proto.Live) bool { return m.Joined != nil }).Joined.Code]++
	}
	for code, n := range sizes {
		if n != 2 || code == private.code || code == other.code {
			t.Errorf("room %s got %d of the crowd; want pairs in new rooms", code, n)
		}
	}
}

func (s *site) quickMatch() *player {
	s.t.Helper()
	p := s.guest("")
	p.join.Quick = true
	return p.enter()
}

func TestQuickMatchGoesOnAfterARestart(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	private, waiting := s.enter(""), s.quickMatch()
	testenv.Check(t, s.Close())

	s = start(t, config)
	s.again(private).enter()
	s.again(waiting).enter()
	if s.quickMatch().code != waiting.code || s.quickMatch().code == private.code {
		t.Error("strangers must be sent to the room that was waiting for one, and to no other")
	}
}

func TestQuickMatchSkipsARoomWhoseOwnerHasGone(t *testing.T) {
	s := start(t, Config{})
	gone := s.quickMatch()
	gone.Close()
	testenv.Eventually(t, "the owner is offline", func() bool { return s.gateway.Connections() == 0 })
	if s.quickMatch().code == gone.code {
		t.Error("was sent to an empty room")
	}
}

func noise(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func TestLargestSnapshotReachesEveryoneBehindOtherTraffic(t *testing.T) {
	s := start(t, Config{})
	ann := s.enter("")
	bob := s.enter(ann.code)
	slow := s.wire(ann.code, nil) // It acknowledges nothing.
	_, slowPeer := slow.enter()
	ann.startMatch(bob.peer)
	state := noise(proto.MaxSnapshotBytes)

	ann.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: state}})
	shared := []*proto.Snapshot{ann.awaitSnapshot(), bob.awaitSnapshot()}
	ann.Send(proto.Live{Relay: &proto.Relay{Peer: slowPeer.ID, Data: []byte("input")}})
	chunks := 0
	slow.await(func(m proto.Message) bool {
		if m.Chunk != nil {
			chunks++
		}
		return m.Relay != nil
	})
	if chunks != proto.ChunkWindow || s.count("snapshot_bytes") < 2*len(state) {
		t.Errorf("an input waited behind %d chunks, and %d bytes are charged for", chunks, s.count("snapshot_bytes"))
	}
	_ = slow.CloseNow()

	late := s.enter(ann.code)
	late.Send(proto.Live{Fetch: true})
	for _, got := range append(shared, late.awaitSnapshot()) {
		if !bytes.Equal(got.Data, state) {
			t.Error("the snapshot changed on its way")
		}
	}
	testenv.Eventually(t, "only the latest snapshot is charged for", func() bool { return s.count("snapshot_bytes") == len(state) })
}

func TestOnlyTheAdminsSnapshotIsKept(t *testing.T) {
	s := start(t, Config{})
	ann := s.enter("")
	bob := s.wire(ann.code, nil)
	_, peer := bob.enter()
	ann.startMatch(peer)
	bob.send(proto.Message{Chunk: &proto.Chunk{Share: true, Total: 4, Data: []byte("fake")}})
	bob.await(func(m proto.Message) bool { return m.Ack })
	ann.Send(proto.Live{Fetch: true})
	if got := ann.awaitSnapshot(); len(got.Data) != 0 {
		t.Errorf("the room holds %q", got.Data)
	}
}

func TestSnapshotIsForMembersOfItsRoom(t *testing.T) {
	s := start(t, Config{})
	ann, stranger := s.enter(""), s.enter("")
	ann.startMatch()
	ann.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: []byte("saved")}})
	ann.awaitSnapshot()

	stranger.Send(proto.Live{Fetch: true})
	if got := stranger.awaitSnapshot(); len(got.Data) != 0 {
		t.Errorf("a member of another room got %q", got.Data)
	}
	atTheDoor := s.guest(ann.code)
	atTheDoor.Send(proto.Live{Fetch: true})
	wantRefusal(t, atTheDoor.ending(), refuse.ErrMalformed)
}

func TestRoomsAndSeatsSurviveARestart(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	ann := s.enter("")
	bob := s.enter(ann.code)
	term := ann.startMatch(bob.peer)
	testenv.Check(t, s.Close())
	wantRefusal(t, ann.ending(), refuse.ErrRestarting)

	s = start(t, config)
	back := s.again(bob).enter()
	room := back.awaitRoom(func(*proto.Room) bool { return true })
	if back.peer != bob.peer || room.Term.Stamp != term.Stamp || !slices.Equal(room.Term.Seats, term.Seats) {
		t.Errorf("came back as %v to %+v; was %v in %+v", back.peer, room.Term, bob.peer, term)
	}
	s.enter(ann.code) // The invite works again.
}

// A phone freezes the page while its owner is in another app, sending the invite.
func TestInviteOutlastsItsSendersSilence(t *testing.T) {
	s := start(t, Config{})
	phone := s.enter("")
	later := time.Now().Add(45 * time.Second)
	s.gateway.Sweep(later)
	wantRefusal(t, phone.ending(), refuse.ErrSilent)
	testenv.Eventually(t, "the phone is offline", func() bool { return s.gateway.Connections() == 0 })
	s.rooms.Sweep(later)

	s.enter(phone.code)
	if back := s.again(phone).enter(); back.peer != phone.peer {
		t.Errorf("came back as %v, was %v", back.peer, phone.peer)
	}
}

func TestEmptyRoomsExpire(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	stays, goes := s.enter(""), s.enter("")
	goes.Close()
	testenv.Eventually(t, "one is offline", func() bool { return s.gateway.Connections() == 1 })

	s.rooms.Sweep(time.Now().Add(hub.RoomGrace + time.Minute))
	wantRefusal(t, s.guest(goes.code).turnedAway(), refuse.ErrNoRoom)
	s.enter(stays.code)

	testenv.Check(t, s.Close())
	if n := start(t, config).count("rooms"); n != 1 {
		t.Errorf("%d rooms are stored, want 1", n)
	}
}

func TestRelayOnlyHidesAddresses(t *testing.T) {
	s := start(t, Config{RelayOnly: true})
	ann := s.enter("")
	if !ann.Policy().RelayOnly {
		t.Error("the policy does not say so")
	}
	for _, data := range []string{
		`{"candidate":"candidate:1 1 udp 9 192.168.1.7 5000 typ host"}`,
		`{"candidate":"candidate:2 1 udp 9 203.0.113.7 5000 typ srflx raddr 192.168.1.7 rport 5000"}`,
		`{"candidate":"candidate:3 1 udp 9 198.51.100.1 6000 typ relay raddr 203.0.113.7 rport 5000"}`,
	} {
		ann.Send(proto.Live{Signal: &proto.Signal{Peer: ann.peer, Data: data}})
	}
	var got []string
	for _, m := range ann.sync() {
		if m.Signal != nil {
			got = append(got, m.Signal.Data)
		}
	}
	if want := []string{`{"candidate":"candidate:3 1 udp 9 198.51.100.1 6000 typ relay raddr 0.0.0.0 rport 0"}`}; !slices.Equal(got, want) {
		t.Errorf("passed on %q", got)
	}
}

func TestTwoWhoWaitAloneAreBroughtTogether(t *testing.T) {
	s := start(t, Config{})
	first, opponent, second := s.quickMatch(), s.quickMatch(), s.quickMatch()
	opponent.Send(proto.Live{Leave: true})
	_ = opponent.ending() // It has left.
	second.Send(proto.Live{Seek: new(true)})
	second.sync()
	s.pair()
	second.await(func(m proto.Live) bool { return m.Requeue })
	if s.quickMatch().code != first.code {
		t.Error("the second would not be sent to the first")
	}
}

func TestGuestsOfOneNameAreNumbered(t *testing.T) {
	s := start(t, Config{})
	var p *player
	code := ""
	for _, name := range []string{"Ann", " ANN "} {
		p = s.dial(code)
		must(p.Guest(t.Context(), name))(t)
		code = p.enter().code
	}
	p.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 2 && r.Members[1].Name == "ANN (2)" })
}
