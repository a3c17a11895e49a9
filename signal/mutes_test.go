package signal

import (
	"fmt"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/rooms"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// from joins a room from a device, or with "" asks for a quick match.
func (s *site) from(device, code string) *player {
	s.t.Helper()
	p := s.dial(code)
	must(p.Guest(s.t.Context(), device))(s.t)
	p.join.Device, p.join.Quick = device, code == ""
	return p.enter()
}

func TestMutedStrangerStaysMutedAndIsNotMetAgain(t *testing.T) {
	config := Config{DataDir: t.TempDir(), OperatorSecret: operatorSecret}
	s := start(t, config)
	ann := s.from("Ann", "").openLobby(2, false)
	troll := s.from("Troll", "")
	ann.Send(proto.Live{Chat: &proto.Chat{Lines: []proto.ChatLine{{Author: troll.peer, Number: 1, Text: "Rude\x00"}}}})
	troll.Send(proto.Live{Leave: true})
	ann.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 2 })
	ann.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 1 })
	ann.Send(proto.Live{Mute: &proto.Mute{Member: troll.peer.ID, On: true, Report: true, Lines: []string{"Rude\x00", "Made up"}}})
	ann.sync()
	again := s.from("Troll", ann.code)
	if m := ann.await(func(m proto.Live) bool { return m.Mute != nil }).Mute; m.Member != again.peer.ID || !m.On {
		t.Errorf("as they come back, it is told %+v", m)
	}

	var reports []store.Complaint
	testenv.Eventually(t, "the report", func() bool {
		reports = must(s.store.Manners.Complaints())(t)
		return len(reports) > 0
	})
	testenv.Check(t, s.Close())
	s = start(t, config)
	if len(must(s.store.Manners.Avoided(rooms.NamesOf(hub.User{}, "Ann")))(t)) != 1 {
		t.Error("the mute is not kept")
	}
	waiting := s.from("Ann", "")
	if s.from("Troll", "").code == waiting.code || s.from("Cy", "").code != waiting.code {
		t.Error("a quick match pairs the wrong people")
	}

	elsewhere := s.from("Troll", waiting.code)
	if m := waiting.await(func(m proto.Live) bool { return m.Mute != nil }).Mute; m.Member != elsewhere.peer.ID || !m.On {
		t.Errorf("in another room, after a restart, it is told %+v", m)
	}

	operator := s.operator()
	r := operator.operate(proto.Request{Do: proto.Inspect, Name: "troll"}).Reports[0]
	if got := fmt.Sprint(r.By, " ", r.Name, r.Lines); got != "Ann Troll[{Rude\x00 true} {Made up false}]" {
		t.Errorf("the operator reads %q", got)
	}
	if o := operator.operate(proto.Request{Do: proto.Ban, Subject: r.ID}); len(o.Reports) != 0 || len(o.Bans) != 1 || o.Bans[0].Name != "Troll" {
		t.Errorf("after a ban there is %+v", o)
	}
}

func TestIdleRoomIsNotOffered(t *testing.T) {
	s := start(t, Config{})
	ann := s.from("Ann", "").openLobby(2, true)
	for _, idle := range []bool{true, false} {
		ann.Send(proto.Live{Idle: &idle})
		ann.sync()
		if listed := s.listed(0).Rooms; idle != (len(listed) == 0) || !idle && listed[0].PingMs == 0 {
			t.Errorf("while idle is %v, the list has %+v", idle, listed)
		}
		if code := s.from(fmt.Sprint(idle), "").code; idle == (code == ann.code) {
			t.Errorf("while idle is %v, a quick match leads to %s and not to %s", idle, code, ann.code)
		}
	}
}

func TestHostTurnsChatOff(t *testing.T) {
	s := start(t, Config{NoChat: true})
	p := s.guest("")
	p.Send(proto.Live{Join: &p.join})
	if !p.await(func(m proto.Live) bool { return m.Joined != nil }).Joined.NoChat {
		t.Error("a member is not told")
	}
}
