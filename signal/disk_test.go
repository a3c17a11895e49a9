package signal

import (
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// lockDatabase takes SQLite's write lock, as another process might.
func (s *site) lockDatabase() (unlock func()) {
	s.t.Helper()
	db := must(sql.Open("sqlite", filepath.Join(s.config.DataDir, store.File)+"?_txlock=immediate&_pragma=busy_timeout(5000)"))(s.t)
	tx := must(db.Begin())(s.t)
	unlock = func() {
		_ = tx.Rollback() // It may have ended.
		_ = db.Close()
	}
	s.t.Cleanup(unlock)
	return unlock
}

func (s *site) health() (status int, text string) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/healthz", nil))
	return w.Code, w.Body.String()
}

func (s *site) healthy() bool {
	status, _ := s.health()
	return status == http.StatusOK
}

// claimNext has the admin of a match ask for its next term.
func (p *player) claimNext(term proto.Term) proto.Term {
	next := term
	next.Number++
	p.Send(proto.Live{Claim: &proto.Claim{Base: term.Stamp, Term: next}})
	return next
}

func isGrant(m proto.Live) bool { return m.Grant != nil }

func TestPlayersGetInWhileTheDatabaseIsLocked(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	s := start(t, config)
	token, ann := s.register("Bob").Token, s.enter("")
	unlock := s.lockDatabase()
	s.enter(ann.code)
	s.again(ann).enter()
	bob := s.dial("")
	must(bob.Resume(t.Context(), token))(t)
	bob.enter()
	if status, text := s.health(); status != http.StatusServiceUnavailable || !strings.Contains(text, "lock") || !strings.Contains(s.log.String(), "can't save rooms") {
		t.Errorf("health is %d %q, and the log:\n%s", status, text, s.log)
	}
	unlock()
	testenv.Eventually(t, "health", s.healthy)
	testenv.Check(t, s.Close())
	start(t, config).enter(bob.code)
}

func TestGrantWaitsUntilItIsSaved(t *testing.T) {
	s := start(t, Config{DataDir: t.TempDir()})
	ann := s.enter("")
	term := ann.startMatch()
	testenv.Check(t, s.saved(ann.code))
	unlock := s.lockDatabase()
	next := ann.claimNext(term)
	testenv.Eventually(t, "the write to be stuck", func() bool { return !s.healthy() })
	if slices.ContainsFunc(ann.sync(), isGrant) {
		t.Fatal("a crash now would grant that term again")
	}
	unlock()
	ann.await(isGrant)
	if stored := must(s.store.Rooms())(t)[0].Record.Term.Stamp; stored != next.Stamp {
		t.Errorf("granted %v, and stored %v", next.Stamp, stored)
	}
}

func TestSecondServerOnADataFolderIsRefused(t *testing.T) {
	config := Config{DataDir: t.TempDir()}
	start(t, config)
	if _, err := New(config); err == nil || !strings.Contains(err.Error(), "--database") {
		t.Errorf("got %v", err)
	}
}

func TestLongestEmptyRoomMakesWay(t *testing.T) {
	config := Config{DataDir: t.TempDir(), TrustedProxies: loopback, Limits: Limits{Rooms: 3}}
	s := start(t, config)
	var codes []string
	wires := map[string]*wire{}
	for _, address := range []string{"192.0.2.1", "192.0.2.2", "192.0.2.3"} {
		w := s.wire("", via(address))
		code, _ := w.enter()
		codes, wires[code] = append(codes, code), w
		if len(codes) == 3 {
			wantRefusal(t, s.guest("").turnedAway(), refuse.ErrServerRooms)
		}
	}
	for i, code := range []string{codes[1], codes[2], codes[0]} {
		_ = wires[code].CloseNow()
		testenv.Eventually(t, "it to hang up", func() bool { return s.gateway.Connections() == 2-i })
	}
	s.enter("")
	wantRefusal(t, s.guest(codes[1]).turnedAway(), refuse.ErrNoRoom)

	testenv.Check(t, s.Close())
	db := must(store.Open(config.DataDir))(t)
	stored := must(db.Rooms())(t)
	for i, r := range stored {
		if r.Code == codes[2] { // The database keeps whole seconds.
			stored[i].Occupied = r.Occupied.Add(-time.Second)
		}
	}
	testenv.Check(t, errors.Join(refusal(db.SaveRooms("", stored)), db.Close()))
	s = start(t, config)
	s.enter("")
	wantRefusal(t, s.guest(codes[2]).turnedAway(), refuse.ErrNoRoom)
	s.enter(codes[0])
}

func TestRestoredRoomsCountAgainstTheirOwnAddresses(t *testing.T) {
	config := Config{DataDir: t.TempDir(), TrustedProxies: loopback, Limits: Limits{RoomsPerAddress: 1}}
	s := start(t, config)
	s.enter("").startMatch()
	other, _ := s.wire("", via("192.0.2.1")).enter()
	testenv.Check(t, s.Close())

	s = start(t, config)
	wantRefusal(t, s.guest("").turnedAway(), refuse.ErrAddressRooms)
	s.wire("", via("192.0.2.2")).enter()
	s.enter(other)
}

func TestLobbyMatchAndChatOutliveTheServer(t *testing.T) {
	for _, playing := range []bool{false, true} {
		config := Config{DataDir: t.TempDir()}
		s := start(t, config)
		admin, want := s.enter("").openLobby(1, false), "saved"
		admin.write("see you", 1)
		if playing {
			admin.startMatch()
			admin.Send(proto.Live{Journal: &proto.Journal{End: 9, Data: []byte(" and more")}})
			want += " and more"
		}
		admin.Send(proto.Live{Snapshot: &proto.Snapshot{Share: true, Data: []byte("saved")}})
		admin.awaitSnapshot()
		testenv.Check(t, s.Close())

		back := start(t, config).again(admin)
		back.join.Again, back.join.Life = false, admin.peer.Life+1
		chat := back.enter().chat()
		back.Send(proto.Live{Fetch: true})
		if got := string(back.awaitSnapshot().Data); got != want || fmt.Sprint(chat) != "[see you]" {
			t.Errorf("the copy is %q, and the chat %q", got, chat)
		}
	}
}

func TestLastToReloadTakesALobbyToTheNewBuild(t *testing.T) {
	s := start(t, Config{})
	build := func(p *player, rules string) *player {
		p.join.Game, p.join.Again = "test/1 p3 60Hz "+rules, false
		p.join.Life++
		return p
	}
	ann := build(s.guest(""), "old").enter()
	bob := build(s.guest(ann.code), "old").enter()
	bob.Close()
	ann.awaitRoom(func(r *proto.Room) bool { return len(r.Members) == 2 && !r.Members[1].Online })
	wantCode(t, build(s.again(bob), "new").turnedAway(), proto.OtherGame)
	build(s.again(ann), "new").enter()
	build(s.again(bob), "new").enter()
}
