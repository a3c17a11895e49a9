package hub

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// bench is a room, and a record of what it has sent.
type bench struct {
	*Room
	t      *testing.T
	peers  []proto.Peer
	sent   map[proto.Peer][]proto.Live
	closed map[proto.Peer]*proto.Error
}

func (b *bench) Send(to proto.Peer, msg proto.Live)       { b.sent[to] = append(b.sent[to], msg) }
func (b *bench) Close(to proto.Peer, reason *proto.Error) { b.closed[to] = reason }

func joinOf(n int, life proto.Life) proto.Join {
	return proto.Join{Game: "game", Token: fmt.Sprintf("secret-token-%04d", n), Life: life}
}

// playing returns a room whose members all play a match, with the first as admin.
func playing(t *testing.T, players int) *bench {
	t.Helper()
	b := &bench{t: t, sent: map[proto.Peer][]proto.Live{}, closed: map[proto.Peer]*proto.Error{}}
	b.Room = New("code", "game", b)
	for n := range players {
		b.peers = append(b.peers, b.join(joinOf(n, 1)))
	}
	term := proto.Term{Stamp: proto.Stamp{Round: 1, Number: 1, Admin: 1}, Seats: b.peers[:min(players, proto.MaxSeats)], Playing: true}
	for _, p := range term.Seats {
		b.handle(0, p, proto.Live{Report: &proto.Report{Term: &term, Side: []proto.ID{1, 2, 3, 4, 5}}})
	}
	clear(b.sent)
	return b
}

func (b *bench) join(join proto.Join) proto.Peer {
	b.t.Helper()
	p, refusal := b.Join(User{Name: "someone"}, join)
	if refusal != nil {
		b.t.Fatal(refusal)
	}
	b.Welcome(p, nil, nil)
	return p
}

func (b *bench) handle(now time.Duration, from proto.Peer, msg proto.Live) {
	b.t.Helper()
	if refusal := b.Handle(now, from, msg); refusal != nil {
		b.t.Fatal(refusal)
	}
}

// termOf returns the next term, for some of the members and led by the first of those.
func (b *bench) termOf(side ...int) proto.Term {
	term := proto.Term{Stamp: proto.Stamp{Round: 1, Number: 2, Admin: b.peers[side[0]].ID}, Playing: true}
	for _, n := range side {
		term.Seats = append(term.Seats, b.peers[n])
	}
	return term
}

func (b *bench) granted(now time.Duration, side ...int) bool {
	b.t.Helper()
	claimant := b.peers[side[0]]
	delete(b.sent, claimant)
	b.handle(now, claimant, proto.Live{Claim: &proto.Claim{Base: proto.Stamp{Round: 1, Number: 1, Admin: 1}, Term: b.termOf(side...)}})
	return slices.ContainsFunc(b.sent[claimant], func(m proto.Live) bool { return m.Grant != nil })
}

func TestJoinRefusals(t *testing.T) {
	b := playing(t, proto.MaxMembers)
	b.Kick(3, errKicked)
	b.join(joinOf(100, 1))
	again := func(j proto.Join) proto.Join { j.Again = true; return j }
	for want, join := range map[proto.Code]proto.Join{
		proto.BadMessage: {Game: "game", Token: "short", Life: 1},
		proto.OtherGame:  {Game: "other", Token: joinOf(0, 1).Token, Life: 1},
		proto.RoomFull:   joinOf(101, 1),
		proto.StaleToken: again(joinOf(101, 1)),
		proto.Replaced:   again(joinOf(0, 2)),
		proto.Kicked:     joinOf(2, 2),
	} {
		if _, refusal := b.Join(User{}, join); refusal == nil || refusal.Code != want || refusal.Retry {
			t.Errorf("got %v, want a final %s", refusal, want)
		}
	}
	long := joinOf(0, 2)
	long.Build = proto.Build(strings.Repeat("x", proto.MaxBuildBytes+1))
	if _, refusal := b.Join(User{}, long); refusal == nil || refusal.Code != proto.BadMessage {
		t.Errorf("a build's stamp that is too long gets %v", refusal)
	}
}

func TestTokenTakesBackASeatFromAHalfOpenSocket(t *testing.T) {
	b := playing(t, 2)
	b.handle(0, b.peers[0], proto.Live{Lock: new(true)})
	if p := b.join(joinOf(1, 2)); p.ID != b.peers[1].ID || b.closed[b.peers[1]] != errReplaced {
		t.Errorf("it came back as %v, and the old socket got %v", p, b.closed[b.peers[1]])
	}
	if b.Disconnect(0, b.peers[1], true); !b.Picture().Members[1].Online {
		t.Error("the old socket's end took the new one offline")
	}
}

func TestOnlyTheAdminCommands(t *testing.T) {
	b := playing(t, 3)
	for _, msg := range []proto.Live{{Lock: new(true)}, {Kick: 3}, {Snapshot: &proto.Snapshot{Share: true, Data: []byte("forged")}}} {
		b.handle(0, b.peers[1], msg)
	}
	if len(b.sent) > 0 || len(b.closed) > 0 || b.SnapshotBytes() > 0 {
		t.Fatalf("a guest's commands led to %v", b.sent)
	}
	b.handle(0, b.peers[0], proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: []byte("saved")}})
	b.handle(0, b.peers[2], proto.Live{Fetch: true})
	if len(b.sent[b.peers[0]]) != 1 || len(b.sent[b.peers[2]]) != 2 || string(b.sent[b.peers[2]][1].Snapshot.Data) != "saved" {
		t.Errorf("the snapshot must go to everyone, the admin too, and be kept: %v", b.sent)
	}
}

func TestSignalsAndRelayNameTheirRealSender(t *testing.T) {
	b := playing(t, 2)
	b.handle(0, b.peers[0], proto.Live{Signal: &proto.Signal{Peer: b.peers[1]}})
	b.handle(0, b.peers[0], proto.Live{Relay: &proto.Relay{Peer: 2}})
	b.handle(0, b.peers[0], proto.Live{Relay: &proto.Relay{Peer: 9}})
	b.handle(0, proto.Peer{ID: 9, Life: 1}, proto.Live{Relay: &proto.Relay{Peer: 2}})
	if got := b.sent[b.peers[1]]; len(b.sent) != 1 || len(got) != 2 || got[0].Signal.Peer != b.peers[0] || got[1].Relay.Peer != 1 {
		t.Errorf("sent %v", b.sent)
	}
}

func TestGrants(t *testing.T) {
	for _, test := range []struct {
		name             string
		players          int
		side, silent, up []int
		want             bool
	}{
		{"a tie", 4, []int{2, 3}, []int{0, 1}, nil, true},
		{"the rest may be a majority", 5, []int{3, 4}, []int{0, 1, 2}, nil, false},
		{"the rest were seen to go", 5, []int{3, 4}, nil, []int{0, 1, 2}, true},
		{"enough were seen to go", 5, []int{3, 4}, []int{0, 1}, []int{2}, true},
	} {
		b := playing(t, test.players)
		for _, n := range slices.Concat(test.silent, test.up) {
			b.Disconnect(0, b.peers[n], slices.Contains(test.up, n))
		}
		if got := b.granted(0, test.side...); got != test.want {
			t.Errorf("%s: granted is %t", test.name, got)
		}
	}
}

func TestLeaverWhoHadSidedWithTheRestStillCounts(t *testing.T) {
	b := playing(t, 3)
	b.handle(0, b.peers[1], proto.Live{Report: &proto.Report{Term: &b.arbiter.term, Side: []proto.ID{2, 3}}})
	b.handle(0, b.peers[1], proto.Live{Leave: true})
	if b.granted(0, 0) {
		t.Error("the admin may go on, though the third player may be doing so too")
	}
}

func TestGrantIsGivenOnceATerm(t *testing.T) {
	b := playing(t, 4)
	if !b.granted(0, 0, 1) || b.granted(0, 2, 3) || b.granted(time.Hour, 2, 3) || !b.granted(0, 0, 1) {
		t.Error("one side must get the grant, as often as it asks, and the other never")
	}
	b.Disconnect(0, b.peers[0], true)
	b.Disconnect(0, b.peers[1], true)
	if b.granted(0, 2, 3) {
		t.Error("the term was granted again once its holders had gone")
	}
}

func TestAdminThatAnswersCannotBeDeposed(t *testing.T) {
	b := playing(t, 2)
	if b.granted(0, 1) || !b.sent[b.peers[0]][0].Probe {
		t.Fatal("the admin was not asked")
	}
	b.handle(0, b.peers[0], proto.Live{Report: &proto.Report{Term: &b.arbiter.term}})
	usurped := b.termOf(1)
	b.handle(0, b.peers[1], proto.Live{Report: &proto.Report{Term: &usurped}})
	if b.granted(probeWait, 1) || b.Picture().Term.Admin != 1 {
		t.Fatal("one guest's word deposed the admin")
	}
	if !b.granted(2*probeWait, 1) {
		t.Error("a silent admin held on")
	}
}

func TestSpectatorCannotTakeTheRoom(t *testing.T) {
	b := playing(t, 2)
	b.peers = append(b.peers, b.join(joinOf(2, 1)))
	term := b.termOf(2, 0)
	term.Playing = false
	for _, adminOnline := range []bool{true, false} {
		if !adminOnline {
			b.Disconnect(0, b.peers[0], true)
		}
		b.handle(0, b.peers[2], proto.Live{Claim: &proto.Claim{Base: b.arbiter.term.Stamp, Term: term}})
		b.handle(0, b.peers[2], proto.Live{Report: &proto.Report{Term: &term}})
		if b.Picture().Term.Admin != 1 {
			t.Fatalf("it did, with the admin online: %t", adminOnline)
		}
	}
	term.Round = proto.MaxStamp + 1
	if b.Handle(0, b.peers[2], proto.Live{Report: &proto.Report{Term: &term}}) == nil {
		t.Error("a stamp that no client can read was taken")
	}
}

func TestRestoredRoomAdoptsTheHighestTerm(t *testing.T) {
	b := playing(t, 3)
	stored, _ := json.Marshal(b.Record())
	var record Record
	if err := json.Unmarshal(stored, &record); err != nil || b.Changed() || strings.Contains(string(stored), "secret-token") {
		t.Fatalf("stored %s: %v", stored, err)
	}
	b.Room = Restore(0, "code", record, b)
	join, term := joinOf(1, 1), b.termOf(1, 2)
	join.Again = true
	b.handle(0, b.join(join), proto.Live{Report: &proto.Report{Term: &term}})
	if got := b.Picture(); got.Term.Stamp != term.Stamp || !got.Members[1].Online || got.Members[0].Online {
		t.Errorf("the room is %+v", got)
	}
}

func TestOnlyMembersWithoutASeatExpire(t *testing.T) {
	b := playing(t, 2)
	watcher := b.join(joinOf(5, 1))
	for _, p := range append(b.peers, watcher) {
		b.Disconnect(0, p, false)
	}
	if b.Expire(MemberGrace); len(b.Picture().Members) != 3 {
		t.Error("a member was forgotten early")
	}
	if occupied := b.Expire(MemberGrace + 1); occupied || len(b.Picture().Members) != 2 {
		t.Errorf("%d members are left", len(b.Picture().Members))
	}
}

func TestLockEndsWithTheLastMember(t *testing.T) {
	b := playing(t, 1)
	watcher := b.join(joinOf(1, 1))
	b.handle(0, b.peers[0], proto.Live{Lock: new(true)})
	b.handle(0, b.peers[0], proto.Live{Leave: true})
	b.Disconnect(0, watcher, true)
	if _, refusal := b.Join(User{}, joinOf(2, 1)); refusal != errLocked {
		t.Errorf("while a member may come back, a stranger gets %v", refusal)
	}
	b.Expire(MemberGrace + 1)
	b.join(joinOf(2, 1))
}

func FuzzHandle(f *testing.F) {
	f.Add(`{"claim":{"base":{"round":1,"number":1,"admin":1},"term":{"round":1,"number":2,"admin":2,"seats":[{"id":2,"life":1}]},"electorates":[[{"id":7,"life":1}]]}}`)
	f.Add(`{"report":{"term":{"round":9,"admin":2,"seats":[{"id":2,"life":1}]}}}`)
	f.Add(`{"kick":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		var msg proto.Live
		if json.Unmarshal([]byte(text), &msg) != nil {
			return
		}
		b := playing(t, 3)
		_ = b.Handle(0, b.peers[1], msg)
		if got := b.Picture(); got.Term.Admin != 1 && !slices.Contains(got.Term.Seats, b.peers[0]) || got.Locked || !got.Members[0].Online {
			t.Errorf("one message from a guest made the room %+v", got)
		}
	})
}

func TestAdminWhoIsTooAloneYieldsToTheLastOfAMajority(t *testing.T) {
	b := playing(t, 3)
	rival := b.termOf(2)
	b.handle(0, b.peers[1], proto.Live{Report: &proto.Report{Side: []proto.ID{2, 3}}})
	b.handle(0, b.peers[1], proto.Live{Leave: true})
	if b.handle(0, b.peers[2], proto.Live{Report: &proto.Report{Term: &rival}}); b.Picture().Term.Admin != 1 {
		t.Fatal("one player's word deposed the admin")
	}
	if b.granted(0, 0) || b.Picture().Term.Admin != 3 {
		t.Errorf("the term is %+v", b.Picture().Term)
	}
}

func TestNewAdminIsSentTheChat(t *testing.T) {
	b := playing(t, 3)
	b.handle(0, b.peers[0], proto.Live{Chat: &proto.Chat{Lines: []proto.ChatLine{{Author: b.peers[2], Number: 1, Text: "hello", Newest: 3}}}})
	b.Disconnect(0, b.peers[0], true)
	if !b.granted(0, 1, 2) || !slices.ContainsFunc(b.sent[b.peers[1]], func(m proto.Live) bool { return m.Chat != nil }) {
		t.Errorf("it was sent %+v", b.sent[b.peers[1]])
	}
}
