package signal

import (
	"slices"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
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
	wantRefusal(t, ann.ending(), refuse.ErrLoggedOut)
	host.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 1 })
}

func TestOperatorSecretAloneAdmitsToNoRoom(t *testing.T) {
	s := start(t, Config{NoGuests: true, OperatorSecret: operatorSecret})
	op := s.dial("")
	wantRefusal(t, refusal(op.Elevate(t.Context(), "a guess")), refuse.ErrWrongOperator)
	must(op.Elevate(t.Context(), operatorSecret))(t)
	op.operate(proto.Request{Do: proto.Inspect})
	wantRefusal(t, op.turnedAway(), refuse.ErrNoGuests)
}

func TestBannedNameStaysBanned(t *testing.T) {
	s := start(t, Config{DataDir: t.TempDir(), OperatorSecret: operatorSecret})
	token := s.register("Rude").Token
	rude := s.account(token, "").enter()
	s.operator().operate(proto.Request{Do: proto.Ban, Room: rude.code, Member: rude.peer.ID})
	testenv.Check(t, s.account(token, "").DeleteAccount(t.Context(), password))
	wantRefusal(t, refusal(s.dial("").Register(t.Context(), " rude", password)), refuse.ErrNameBanned)
}

func TestStandInCannotKickTheHost(t *testing.T) {
	s := start(t, Config{})
	host := s.enter("").openLobby(3, false)
	guest, other := s.enter(host.code), s.enter(host.code)
	host.Close()
	guest.awaitRoom(func(r *proto.Room) bool { return !r.Members[0].Online })
	guest.Send(proto.Live{Report: &proto.Report{Term: &proto.Term{Stamp: proto.Stamp{Number: 2, Admin: guest.peer.ID}, Seats: []proto.Peer{guest.peer}}}})
	guest.Send(proto.Live{Kick: host.peer.ID})
	guest.Send(proto.Live{Kick: other.peer.ID})
	wantCode(t, other.ending(), proto.Kicked)
	s.again(host).enter()
}

func (s *site) quickFrom(device string) *player {
	s.t.Helper()
	p := s.guest("")
	p.join.Quick, p.join.Device = true, device
	return p.enter()
}

func TestQuickMatchKeepsApartThoseWhoHaveParted(t *testing.T) {
	for name, part := range map[string]func(admin, other *player){
		"kick":    func(admin, other *player) { admin.Send(proto.Live{Kick: other.peer.ID}) },
		"leave":   func(_, other *player) { other.Send(proto.Live{Leave: true}) },
		"hang up": func(_, other *player) { other.Close() },
	} {
		s := start(t, Config{})
		ann := s.quickFrom("ann").openLobby(1, false)
		part(ann, s.quickFrom("bob"))
		ann.awaitRoom(func(r *proto.Room) bool { return len(r.Removed) > 0 || len(r.Members) == 1 || !r.Members[1].Online })
		bob := s.quickFrom("bob")
		for _, p := range []*player{ann, bob} {
			p.Send(proto.Live{Seek: new(true)})
			p.sync()
		}
		s.pair()
		if bob.code == ann.code || slices.ContainsFunc(append(ann.sync(), bob.sync()...), func(m proto.Live) bool { return m.Requeue }) {
			t.Errorf("after a %s they are brought together", name)
		}
		if s.quickFrom("ann").code == bob.code {
			t.Errorf("after a %s the one who stayed is sent to the other", name)
		}
	}
}
