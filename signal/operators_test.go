package signal

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

const operatorSecret = "keys to the castle"

func (s *site) operator() *player {
	s.t.Helper()
	p := s.guest("")
	must(p.Elevate(s.t.Context(), operatorSecret))(s.t)
	return p
}

func (p *player) operate(r proto.Request) (overview operator.Overview) {
	p.t.Helper()
	reply := must(p.Ask(p.t.Context(), r))(p.t)
	testenv.Check(p.t, json.Unmarshal(must(json.Marshal(reply.Overview))(p.t), &overview))
	return overview
}

func TestStatusChallenge(t *testing.T) {
	ctx := t.Context()
	wantRefusal(t, refusal(start(t, Config{}).guest("").Elevate(ctx, "")), refuse.ErrNoElevation)

	config := Config{DataDir: t.TempDir(), Secret: "open sesame", OperatorSecret: operatorSecret}
	s := start(t, config)
	victim := s.enter("")
	p := s.dial("")
	token := must(p.Register(ctx, "Ann", password))(t).Token
	wantRefusal(t, refusal(p.Elevate(ctx, config.Secret)), refuse.ErrWrongOperator)
	for _, verb := range []proto.Verb{proto.Inspect, proto.CloseRoom, proto.KickOut, proto.Ban, proto.Unban} {
		for _, asker := range []*player{p, victim} {
			wantRefusal(t, refusal(asker.Ask(ctx, proto.Request{Do: verb, Room: victim.code, Member: 1})), refuse.ErrNotOperator)
		}
	}
	must(p.Elevate(ctx, operatorSecret))(t)
	if !must(s.dial("").Resume(ctx, token))(t).Operator {
		t.Error("the account did not stay an operator")
	}
	p.operate(proto.Request{Do: proto.Inspect})

	db := s.database()
	testenv.Check(t, db.SetOperator("ann", false))
	wantRefusal(t, refusal(p.Ask(ctx, proto.Request{Do: proto.Inspect})), refuse.ErrNotOperator)
}

func TestBansLastUntilLifted(t *testing.T) {
	config := Config{DataDir: t.TempDir(), OperatorSecret: operatorSecret}
	s := start(t, config)
	rude, polite := s.register("Rude").Token, s.register("Polite").Token
	guest := s.enter("")
	here, elsewhere := s.account(rude, guest.code).enter(), s.account(rude, "").enter()

	op := s.operator()
	op.operate(proto.Request{Do: proto.Ban, Room: here.code, Member: here.peer.ID})
	wantRefusal(t, here.ending(), refuse.ErrBanned)
	wantRefusal(t, elsewhere.ending(), refuse.ErrBanned)
	s.enter("") // The ban of an account spares its address.
	op.operate(proto.Request{Do: proto.Ban, Room: guest.code, Member: guest.peer.ID})
	wantRefusal(t, guest.ending(), refuse.ErrBanned)

	testenv.Check(t, s.Close())
	s = start(t, config)
	wantRefusal(t, s.account(rude, "").turnedAway(), refuse.ErrBanned)
	wantRefusal(t, s.guest("").turnedAway(), refuse.ErrBanned)
	wantRefusal(t, refusal(s.dial("").Register(t.Context(), "New Name", password)), refuse.ErrBanned)
	s.account(polite, "").enter() // The ban of an address spares its accounts.

	op = s.operator()
	for _, ban := range op.operate(proto.Request{Do: proto.Inspect}).Bans {
		op.operate(proto.Request{Do: proto.Unban, Subject: ban.Subject})
	}
	s.account(rude, "").enter()
	s.enter("")
}

func TestOperatorKicksAndCloses(t *testing.T) {
	s := start(t, Config{OperatorSecret: operatorSecret})
	ann := s.enter("")
	bob := s.enter(ann.code)
	op := s.operator()

	kick := proto.Request{Do: proto.KickOut, Room: ann.code, Member: bob.peer.ID}
	if members := op.operate(kick).Rooms[0].Members; len(members) != 1 || members[0].Address != "127.0.0.1" {
		t.Errorf("left in the room: %+v", members)
	}
	wantRefusal(t, bob.ending(), refuse.ErrKickedOut)
	wantCode(t, s.again(bob).turnedAway(), proto.Kicked)
	wantRefusal(t, refusal(op.Ask(t.Context(), kick)), refuse.ErrGone)

	op.operate(proto.Request{Do: proto.CloseRoom, Room: ann.code})
	wantRefusal(t, ann.ending(), refuse.ErrRoomClosed)
	wantRefusal(t, s.again(ann).turnedAway(), refuse.ErrNoRoom)
}

func TestOverviewOfABusyServerFitsInAMessage(t *testing.T) {
	const rooms = 250
	s := start(t, Config{OperatorSecret: operatorSecret, Limits: Limits{RoomsPerAddress: rooms}})
	for i := range rooms {
		p := s.dial("")
		must(p.Guest(t.Context(), fmt.Sprintf("<<<<<<<<<<<<<<<< Player %d.", i)))(t)
		p.enter()
	}
	op := s.operator()
	if o := op.operate(proto.Request{Do: proto.Inspect}); o.Omitted == 0 || o.Omitted+len(o.Rooms) != rooms || o.RoomCount != rooms {
		t.Errorf("%d rooms shown and %d omitted, of %d", len(o.Rooms), o.Omitted, o.RoomCount)
	}
	if o := op.operate(proto.Request{Do: proto.Inspect, Name: " player 249. "}); len(o.Rooms) != 1 || o.Omitted != 0 {
		t.Errorf("the filter left %d rooms and omitted %d", len(o.Rooms), o.Omitted)
	}
}
