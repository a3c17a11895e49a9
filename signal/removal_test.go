package signal

import (
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func (s *site) account(token, code string) *player {
	s.t.Helper()
	p := s.dial(code)
	must(p.Resume(s.t.Context(), token))(s.t)
	return p
}

func (p *player) on(device string) *player {
	p.join.Device, p.join.Quick = device, true
	return p
}

func TestKickKeepsOutTheBrowserAndTheAccount(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	token := s.register("Rude").Token
	admin := s.quickMatch()
	rude := s.account(token, "").on("laptop").enter()
	admin.startMatch()
	admin.Send(proto.Live{Kick: rude.peer.ID})
	admin.awaitRoom(func(r *proto.Room) bool { return slices.Contains(r.Removed, rude.peer.ID) })

	testenv.Check(t, s.Close())
	s = start(t, config)
	s.again(admin).enter().Send(proto.Live{Seek: new(true)})
	wantCode(t, s.guest(admin.code).on("laptop").turnedAway(), proto.Kicked)
	wantCode(t, s.account(token, admin.code).on("phone").turnedAway(), proto.Kicked)
	if s.guest("").on("laptop").enter().code == admin.code {
		t.Error("quick match led back to the room")
	}
	s.guest(admin.code).on("phone").enter()
}

func TestBanEndsWithItsAccount(t *testing.T) {
	config := Config{DataDir: t.TempDir(), OperatorSecret: operatorSecret}
	s := start(t, config)
	rude := s.account(s.register("Rude").Token, "").enter()
	s.operator().operate(proto.Request{Do: proto.Ban, Room: rude.code, Member: rude.peer.ID})
	db := s.database()
	testenv.Check(t, db.RemoveAccount("rude"))
	s.account(s.register("Rude").Token, "").enter()
}

func TestOperatorIsToldOfBystanders(t *testing.T) {
	s := start(t, Config{OperatorSecret: operatorSecret})
	rude := s.enter("")
	bystander := s.dial("")
	must(bystander.Guest(t.Context(), "Bystander"))(t)
	bystander.enter()
	s.account(s.register("Polite").Token, "").enter()
	m := s.operator().operate(proto.Request{Do: proto.Inspect, Name: rude.code}).Rooms[0].Members[0]
	if m.Bystanders != 1 || !slices.Equal(m.SomeBystanders, []string{"Bystander"}) {
		t.Errorf("the operator is shown %+v", m)
	}
}

func TestLogoutLeavesNoGhost(t *testing.T) {
	s := start(t, Config{})
	token := s.register("Ann").Token
	host := s.enter("")
	ann := s.account(token, host.code).enter()
	host.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 2 })
	testenv.Check(t, s.account(token, "").Logout(t.Context()))
	wantRefusal(t, ann.ending(), errLoggedOut)
	host.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 1 })
}

func TestOperatorSecretAloneAdmitsToNoRoom(t *testing.T) {
	s := start(t, Config{NoGuests: true, OperatorSecret: operatorSecret})
	op := s.dial("")
	wantRefusal(t, refusal(op.Elevate(t.Context(), "a guess")), errWrongOperator)
	must(op.Elevate(t.Context(), operatorSecret))(t)
	op.operate(proto.Request{Do: proto.Inspect})
	wantRefusal(t, op.turnedAway(), errNoGuests)
}
