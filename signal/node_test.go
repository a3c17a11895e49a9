package signal

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/accounts"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

func nameOf(test any) string {
	name := runtime.FuncForPC(reflect.ValueOf(test).Pointer()).Name()
	return name[strings.LastIndex(name, ".")+1:]
}

// databaseOf stands in for a data folder while TestAsANode runs.
var databaseOf func(t testing.TB, dataDir string) string

// These tests of one server hold for a node too.
func TestAsANode(t *testing.T) {
	postgres, urls := testenv.StartPostgres(t), map[string]string{}
	databaseOf = func(t testing.TB, dataDir string) string {
		if dataDir == "" || urls[dataDir] == "" {
			urls[dataDir] = postgres.NewDatabase(t)
		}
		return urls[dataDir]
	}
	for _, test := range []func(*testing.T){
		TestAccountLife, TestHostsChangesEndTheLoginsOfConnectedPlayers, TestOneOfTwoRacingRegistrationsWins, TestWrongNameLooksLikeWrongPassword,
		TestFailedLoginsAreThrottled, TestGuessingCodesIsThrottled, TestBansLastUntilLifted, TestOperatorKicksAndCloses, TestBanEndsWithItsAccount,
		TestJoinRefusals, TestHangingUpIsToldFromReconnecting, TestQuickMatchPairsStrangersOfOneGame, TestRoomsAndSeatsSurviveARestart,
		TestListGivesAwayNoLastingKey, TestLobbyMatchAndChatOutliveTheServer, TestBannedNameStaysBanned,
		TestHostGetsEachResultUntilItTakesIt, TestDisputedResultHasEachVersion, TestMembersNameIsTheSitesAlone, TestMutedStrangerStaysMutedAndIsNotMetAgain,
	} {
		t.Run(nameOf(test), test)
	}
}

// service is several nodes on one database.
type service struct {
	t      *testing.T
	config Config
}

func TestSeveralNodes(t *testing.T) {
	postgres := testenv.StartPostgres(t).Pooled()
	for _, test := range []func(service){
		anyNodeLeadsToARoom, closingNodeHandsItsRoomsOver, lostLinkIsNobodysHangingUp, roomTakenOverGrantsNoMore,
		accountsAndBansSpanNodes, guessesSpanNodes, strangersMeetAcrossNodes, listSpansNodes, idleConnectionsCostNoQueries, linksNeedTheKey,
		nodeThatIsOutIsNamed, guessesAtOnceKeepToTheBurst, partingsSpanNodes, resultOutlivesItsNode, membersGetTheTURNServerOfTheirRoomsNode, wrongNodeURLIsLogged,
		sitesRoomsSpanNodes,
	} {
		config := Config{Database: postgres.NewDatabase(t), OperatorSecret: operatorSecret}
		config.tuning.lease = 3 * time.Second
		t.Run(nameOf(test), func(t *testing.T) {
			t.Parallel()
			test(service{t, config})
		})
	}
}

// nodes starts so many, and waits until they know of each other.
func (v service) nodes(count int) (sites []*site) {
	v.t.Helper()
	for range count {
		sites = append(sites, start(v.t, v.config))
	}
	testenv.Eventually(v.t, "the nodes to meet", func() bool {
		return !slices.ContainsFunc(sites, func(s *site) bool { return s.service.Survey().Nodes < count })
	})
	return sites
}

func (v service) pair() (a, b *site) {
	v.t.Helper()
	sites := v.nodes(2)
	return sites[0], sites[1]
}

// backOn has a player of one node come back through another.
func (p *player) backOn(s *site) *player {
	p.t.Helper()
	back := s.again(p).enter()
	if back.peer != p.peer {
		p.t.Fatalf("came back as %v, was %v", back.peer, p.peer)
	}
	return back
}

func wrongNodeURLIsLogged(v service) {
	v.config.Node.URL = "tls://127.0.0.1:" + testenv.FreePort(v.t)
	s := start(v.t, v.config)
	testenv.Eventually(v.t, "the warning", func() bool { return strings.Contains(strings.Join(s.log.Lines(), "\n"), "can't reach itself") })
}

func anyNodeLeadsToARoom(v service) {
	t := v.t
	a, b := v.pair()
	ann := a.enter("")
	bob := b.enter(ann.code)
	bob.startMatch(ann.peer)
	bob.Send(proto.Live{Relay: &proto.Relay{Peer: ann.peer.ID, Data: []byte("hello")}})
	if got := ann.await(func(m proto.Live) bool { return m.Relay != nil }).Relay; got.Peer != bob.peer.ID || string(got.Data) != "hello" {
		t.Errorf("got %+v", got)
	}
	bob.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: make([]byte, proto.MaxSnapshotBytes)}})
	if got := len(bob.awaitSnapshot().Data); got != proto.MaxSnapshotBytes {
		t.Errorf("the snapshot has %d bytes", got)
	}
	if b.rooms.Has(ann.code) {
		t.Error("both nodes have the room")
	}
	wantRefusal(t, b.guest(proto.NewCode()).turnedAway(), refuse.ErrNoRoom)
	stranger := b.guest(ann.code)
	stranger.join.Game = "other/1"
	wantCode(t, stranger.turnedAway(), proto.OtherGame)
}

// Only that node knows who is a member.
func membersGetTheTURNServerOfTheirRoomsNode(v service) {
	v.config.TURN.Listen = "127.0.0.1:0"
	a, b := v.pair()
	ann := a.enter("")
	if got, want := b.enter(ann.code).ice.Servers[0].URLs[0], ann.ice.Servers[0].URLs[0]; got != want || b.enter("").ice.Servers[0].URLs[0] == want {
		v.t.Errorf("got %s, want %s", got, want)
	}
}

func closingNodeHandsItsRoomsOver(v service) {
	v.config.tuning.lease = time.Hour // So nobody can be waiting for it to run out.
	a, b := start(v.t, v.config), start(v.t, v.config)
	ann := a.enter("")
	bob := b.enter(ann.code)
	term := ann.startMatch(bob.peer)
	testenv.Check(v.t, a.Close())
	for _, p := range []*player{ann, bob} {
		if refusal, _ := errors.AsType[*proto.Error](p.ending()); !refusal.Retry {
			v.t.Errorf("told %#v", refusal)
		}
		if room := p.backOn(b).awaitRoom(func(*proto.Room) bool { return true }); !reflect.DeepEqual(room.Term, term) {
			v.t.Errorf("the term is %+v", room.Term)
		}
	}
}

// tunnel passes TCP on until it is cut.
func tunnel(t *testing.T, to string) (address string, cut func()) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	var open []net.Conn
	var accepting sync.WaitGroup
	accepting.Go(func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", to); err == nil {
				open = append(open, near, far)
				go func() { _, _ = io.Copy(near, far) }()
				go func() { _, _ = io.Copy(far, near) }()
			}
		}
	})
	cut = func() {
		_ = listener.Close()
		accepting.Wait()
		for _, conn := range open {
			_ = conn.Close()
		}
	}
	t.Cleanup(cut)
	return listener.Addr().String(), cut
}

// As TestHangingUpIsToldFromReconnecting, for players on another node.
func lostLinkIsNobodysHangingUp(v service) {
	t, owner := v.t, v
	owner.config.Node.Listen = "127.0.0.1:" + testenv.FreePort(t)
	address, cut := tunnel(t, owner.config.Node.Listen)
	owner.config.Node.URL = " TLS://" + address + "/ "
	a, b := start(t, owner.config), start(t, v.config)
	grantedAfter := func(end func(*wire)) bool {
		ann := a.enter("")
		bob, cat := b.wire(ann.code, nil), b.wire(ann.code, nil)
		_, bobPeer := bob.enter()
		_, catPeer := cat.enter()
		term := ann.startMatch(bobPeer, catPeer)
		end(bob)
		end(cat)
		ann.awaitRoom(func(r *proto.Room) bool { return !r.Members[1].Online && !r.Members[2].Online })
		term.Seats = []proto.Peer{ann.peer, {ID: bobPeer.ID}, {ID: catPeer.ID}}
		ann.claimNext(term)
		before := ann.sync()
		testenv.Check(t, a.saved(ann.code))
		return slices.ContainsFunc(append(before, ann.sync()...), isGrant)
	}
	if !grantedAfter(func(w *wire) { _ = w.CloseNow() }) {
		t.Error("players who had hung up were waited for")
	}
	if grantedAfter(func(*wire) { cut() }) {
		t.Error("players behind a lost link were taken for gone")
	}
}

// The old owner has not heard of the takeover, as after a freeze.
func roomTakenOverGrantsNoMore(v service) {
	t := v.t
	v.config.tuning.lease = time.Hour
	a, b := start(t, v.config), start(t, v.config)
	ann := a.enter("")
	term := ann.startMatch()
	testenv.Check(t, errors.Join(a.saved(ann.code), a.store.Release(a.service.ID())))
	b.enter(ann.code)
	ann.claimNext(term)
	for m := range ann.Receive() {
		if isGrant(m) {
			t.Fatal("the old owner has granted a term")
		}
	}
	if room := ann.backOn(a).awaitRoom(func(*proto.Room) bool { return true }); room.Term.Stamp != term.Stamp || len(room.Members) != 2 {
		t.Errorf("came back to %+v", room)
	}
}

func resultOutlivesItsNode(v service) {
	t, results := v.t, make(chan Result, 1)
	v.config.OnResult = listener(results, nil)
	a, b := v.pair()
	ann, bob := a.duel(0)
	testenv.Check(t, a.Close())
	bob.backOn(b).say(proto.Finished, 0)
	if r := next(t, results); r.Room != ann.code || !r.Agreed {
		t.Errorf("got %+v", r)
	}
}

func accountsAndBansSpanNodes(v service) {
	t := v.t
	a, b := v.pair()
	token := a.register("Rude").Token
	resume := func(s *site, code string) *player {
		p := s.dial(code)
		must(p.Resume(t.Context(), token))(t)
		return p
	}
	here, there := resume(a, "").enter(), resume(b, "").enter()
	operator := b.operator()
	if overview := operator.operate(proto.Request{Do: proto.Inspect}); len(overview.Rooms) != 2 || overview.Nodes != 2 {
		t.Errorf("the operator sees %+v", overview)
	}
	operator.operate(proto.Request{Do: proto.Ban, Room: here.code, Member: here.peer.ID})
	for _, err := range []error{here.ending(), there.ending(), resume(b, "").turnedAway()} {
		wantCode(t, err, proto.Banned)
	}
	operator.operate(proto.Request{Do: proto.CloseRoom, Room: here.code})
	wantRefusal(t, b.guest(here.code).turnedAway(), refuse.ErrNoRoom)
}

func guessesSpanNodes(v service) {
	t := v.t
	a, b := v.pair()
	a.register("Ann")
	for range accounts.PasswordBurst {
		wantCode(t, refusal(a.dial("").Login(t.Context(), "Ann", "a wrong guess")), proto.WrongLogin)
	}
	wantCode(t, refusal(b.dial("").Login(t.Context(), "Ann", password)), proto.Limited)
}

func guessesAtOnceKeepToTheBurst(v service) {
	nodes := v.nodes(3)
	nodes[0].register("Ann")
	var wrong atomic.Int32
	var guessers sync.WaitGroup
	for i := range 6 * accounts.PasswordBurst {
		p := nodes[i%len(nodes)].dial("")
		guessers.Go(func() {
			if refuse.Is(refusal(p.Login(v.t.Context(), "Ann", "a wrong guess")), refuse.ErrWrongLogin) {
				wrong.Add(1)
			}
		})
	}
	if guessers.Wait(); wrong.Load() != accounts.PasswordBurst {
		v.t.Errorf("%d guesses were answered", wrong.Load())
	}
}

func nodeThatIsOutIsNamed(v service) {
	s := start(v.t, v.config)
	must(s.store.Renew(store.Node{ID: "gone", URL: "127.0.0.1:1"}, -time.Second))(v.t)
	if out := s.service.Survey().Out; fmt.Sprint(out) != "[127.0.0.1:1]" {
		v.t.Errorf("these are out: %v", out)
	}
}

func partingsSpanNodes(v service) {
	a, b := v.pair()
	ann, bob := a.quickFrom("ann"), b.quickFrom("bob")
	bob.Send(proto.Live{Leave: true})
	_ = bob.ending() // It has left.
	if a.quickFrom("bob").code == ann.code {
		v.t.Error("they meet again")
	}
}

func strangersMeetAcrossNodes(v service) {
	var codes []string
	for _, s := range v.nodes(3)[1:] {
		p := s.guest("")
		p.join.Quick = true
		codes = append(codes, p.enter().code)
	}
	if codes[0] != codes[1] {
		v.t.Errorf("they are in %v", codes)
	}
}

func listSpansNodes(v service) {
	a, b := v.pair()
	a.enter("").openLobby(3, false)
	want := []string{a.enter("").openLobby(1, true).code, b.enter("").openLobby(2, true).code}
	testenv.Eventually(v.t, "both to be listed", func() bool {
		return slices.EqualFunc(b.listed(0).Rooms, want, func(l proto.Listing, code string) bool { return b.roomOf(l.Code) == code })
	})
}

func idleConnectionsCostNoQueries(v service) {
	s := start(v.t, v.config)
	for range 100 {
		s.enter("")
	}
	before := s.store.Statements()
	s.gateway.Sweep(time.Now().Add(s.config.ping()))
	s.rooms.Sweep(time.Now())
	for code := range s.rooms.Epochs() {
		testenv.Check(v.t, s.saved(code))
	}
	if sent := s.store.Statements() - before; sent >= 50 {
		v.t.Errorf("a round of upkeep sent %d statements", sent)
	}
}

func linksNeedTheKey(v service) {
	address := "127.0.0.1:" + testenv.FreePort(v.t)
	v.config.Node.Listen = address
	start(v.t, v.config)
	conn := must(tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true}))(v.t) //nolint:gosec // It plays a stranger.
	defer conn.Close()
	if _, err := conn.Read(make([]byte, 1)); err == nil || !strings.Contains(err.Error(), "certificate") {
		v.t.Errorf("got %v", err)
	}
}

func TestNodeRecoversWhenPostgresIsBack(t *testing.T) {
	t.Parallel()
	postgres := testenv.StartPostgres(t)
	config := Config{Database: postgres.NewDatabase(t)}
	config.tuning.lease = 1500 * time.Millisecond
	a, b := service{t, config}.pair()
	ann := a.enter("")
	bob := b.enter(ann.code)
	term := ann.startMatch(bob.peer)

	late := a.guest("")
	postgres.Stop()
	testenv.Eventually(t, "the leases to run out", func() bool { return !a.service.Serving() && !b.service.Serving() && !a.healthy() })
	wantRefusal(t, refusal(b.dial(ann.code).Guest(t.Context(), "")), refuse.ErrDatabase)
	wantRefusal(t, late.turnedAway(), refuse.ErrDatabase)
	ann.claimNext(term)
	if slices.ContainsFunc(ann.sync(), isGrant) {
		t.Error("a node with no lease has granted a term")
	}
	bob.Send(proto.Live{Relay: &proto.Relay{Peer: ann.peer.ID}})
	ann.await(func(m proto.Live) bool { return m.Relay != nil })

	postgres.Start()
	testenv.Eventually(t, "health", func() bool { return a.healthy() && b.healthy() })
	b.enter(ann.code)
	ann.claimNext(term)
	ann.await(isGrant)
	testenv.Check(t, errors.Join(a.Close(), b.Close())) // before PostgreSQL
}

func TestNodeFollowsAFailoverOfPostgres(t *testing.T) {
	const endSessions = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = 'test1'"
	// Each gives a URL's hosts, what makes the database fail, and what brings it back.
	for name, plan := range map[string]func(primary *testenv.Postgres, host string) (hosts string, fail, mend func()){
		"read-only for a while": func(p *testenv.Postgres, host string) (string, func(), func()) {
			return host, func() { p.Run("ALTER DATABASE test1 SET default_transaction_read_only = on", endSessions) },
				func() { p.Run("ALTER DATABASE test1 RESET default_transaction_read_only") }
		},
		"the primary stops": func(p *testenv.Postgres, host string) (string, func(), func()) {
			port, promote := p.Standby()
			return "127.0.0.1:" + port + "," + host, p.Stop, promote
		},
		"the primary is fenced, and keeps its sessions": func(p *testenv.Postgres, host string) (string, func(), func()) {
			port, promote := p.Standby()
			return host + ",127.0.0.1:" + port, func() { p.Run("ALTER SYSTEM SET default_transaction_read_only = on", "SELECT pg_reload_conf()") }, promote
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			primary := testenv.StartPostgres(t)
			database := primary.NewDatabase(t)
			host := must(url.Parse(database))(t).Host
			hosts, fail, mend := plan(primary, host)
			s := start(t, Config{Database: strings.Replace(database, host, hosts, 1), tuning: tuning{lease: 1500 * time.Millisecond}})
			ann := s.enter("")
			term := ann.startMatch()
			fail()
			testenv.Eventually(t, "the lease to run out", func() bool { return !s.service.Serving() })
			mend()
			testenv.Eventually(t, "health", s.healthy)
			s.register("Bob")
			s.enter(ann.code)
			ann.claimNext(term)
			ann.await(isGrant)
			testenv.Check(t, s.Close()) // before PostgreSQL
		})
	}
}
