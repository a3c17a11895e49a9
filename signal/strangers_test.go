package signal

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

func (p *player) write(text string, newest proto.ID) {
	p.Send(proto.Live{Chat: &proto.Chat{Lines: []proto.ChatLine{{Author: p.peer, Number: int(newest), Text: text, Newest: newest}}}})
	p.sync()
}

// chat returns what the server has sent of that since the last call.
func (p *player) chat() (texts []string) {
	for _, m := range p.sync() {
		if m.Chat != nil {
			for _, line := range m.Chat.Lines {
				texts = append(texts, line.Text)
			}
		}
	}
	return texts
}

func (s *site) firstListed() (code string) {
	s.t.Helper()
	testenv.Eventually(s.t, "a room to be listed", func() bool {
		for _, l := range s.listed(0).Rooms {
			code = l.Code
		}
		return code != ""
	})
	return code
}

func TestListGivesAwayNoLastingKey(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	host := s.enter("").openLobby(3, true)
	host.write("before", 1)
	listed := s.firstListed()
	stays, leaves := s.enter(listed), s.enter(listed)
	if slices.Contains([]string{listed, stays.code, leaves.code}, host.code) || len(stays.chat()) > 0 {
		t.Error("a stranger has the room's own code, or its earlier chat")
	}
	host.write("after", leaves.peer.ID)
	leaves.Send(proto.Live{Leave: true})
	_ = leaves.ending() // It has left.
	host.Send(proto.Live{Public: new(false)})
	host.sync()
	for range 2 {
		wantRefusal(t, s.guest(listed).turnedAway(), refuse.ErrNoRoom)
		wantRefusal(t, s.guest(leaves.code).turnedAway(), refuse.ErrNoRoom)
		reloaded := s.again(stays)
		reloaded.join.Again, reloaded.join.Life = false, stays.peer.Life+1
		stays = reloaded.enter()
		if own, friends := stays.chat(), s.enter(host.code).chat(); fmt.Sprint(own, friends) != "[after] [before after]" {
			t.Errorf("the stranger reads %v, and a friend %v", own, friends)
		}
		testenv.Check(t, s.Close())
		s = start(t, config)
	}
}

func TestStrangersGetNoAddressUnlessBothAllowIt(t *testing.T) {
	s := start(t, Config{})
	enter := func(code string, quick, direct bool) *player {
		p := s.guest(code)
		p.join.Quick, p.join.Direct = quick, direct
		return p.enter()
	}
	passes := func(from, to *player) bool {
		from.Send(proto.Live{Signal: &proto.Signal{Peer: to.peer, Data: "candidate:1 1 udp 9 192.168.1.7 5000 typ host"}})
		from.sync()
		return slices.ContainsFunc(to.sync(), func(m proto.Live) bool { return m.Signal != nil })
	}
	host := enter("", false, true).openLobby(3, true)
	friend, stranger, willing := enter(host.code, false, false), enter(s.firstListed(), false, false), enter(s.firstListed(), false, true)
	theirFriend := enter(stranger.code, false, false)
	first := enter("", true, false)
	second := enter("", true, true)
	late := enter(first.code, false, false)
	for i, pair := range []struct {
		a, b   *player
		direct bool
	}{
		{host, friend, true}, {host, willing, true}, {stranger, theirFriend, true},
		{host, stranger, false}, {friend, willing, false}, {stranger, willing, false}, {host, theirFriend, false},
		{first, second, false}, {first, late, false}, {second, late, false},
	} {
		if there, back := passes(pair.a, pair.b), passes(pair.b, pair.a); there != pair.direct || back != pair.direct {
			t.Errorf("pair %d: an address passes %t one way and %t the other", i, there, back)
		}
	}
}
