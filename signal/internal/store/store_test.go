package store

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var suite = map[string]func(*testing.T, *Store){
	"accounts":            accountsAreUniqueAndTextStaysText,
	"sessions":            sessionsAreBoundedAndNeedTheCurrentPassword,
	"bans":                bansOutlastTheirAccount,
	"guesses":             guessesAddUp,
	"epochs":              epochFencesTheLastOwner,
	"race for a room":     oneOfManyTakesARoom,
	"handing over":        releasedLeaseIsNeverRenewed,
	"history":             historyCountsAgreedResultsOnce,
	"deleting an account": deletedAccountLeavesNoName,
	"a long history":      longHistoryIsForgottenWhole,
	"ladder":              onlyVerifiedContestsAreRated,
	"best scores":         bestScoreKeepsItsReplay,
	"replays":             replaysAreBoundedAndLoseDeletedNames,
	"long replay":         replayPastItsLimitIsNotKept,
	"complaints":          onlyTheLatestComplaintsAreKept,
	"progress":            progressIsNeverReplacedUnseen,
	"announcing":          resultIsKeptUntilTheHostHasIt,
}

func TestSQLite(t *testing.T) {
	runSuite(t, func(t *testing.T) *Store { return openIn(t, t.TempDir()) })
}

func TestPostgres(t *testing.T) {
	direct := testenv.StartPostgres(t)
	for name, server := range map[string]*testenv.Postgres{"direct": direct, "through PgBouncer": direct.Pooled()} {
		t.Run(name, func(t *testing.T) {
			runSuite(t, func(t *testing.T) *Store { return openAt(t, server.NewDatabase(t)) })
			t.Run("nodes start together", func(t *testing.T) { nodesStartTogether(t, server.NewDatabase(t)) })
			t.Run("copy", func(t *testing.T) { copyIsWhole(t, openAt(t, server.NewDatabase(t))) })
			t.Run("newer format", func(t *testing.T) { newerFormatIsRefused(t, server.NewDatabase(t)) })
		})
	}
	t.Run("a pool of one", func(t *testing.T) {
		pooled := testenv.StartPostgres(t).Pooled("default_pool_size = 1")
		nodesStartTogether(t, pooled.NewDatabase(t))
	})
	t.Run("unsuitable", func(t *testing.T) { unsuitableDatabaseIsRefusedWithTheFix(t, direct) })
}

func unsuitableDatabaseIsRefusedWithTheFix(t *testing.T, server *testenv.Postgres) {
	for fix, url := range map[string]string{
		"--encoding=UTF8":       server.NewDatabase(t, "--encoding=LATIN1", "--template=template0"),
		"read committed":        server.NewDatabase(t) + "&default_transaction_isolation=serializable",
		"make it with createdb": strings.Replace(server.NewDatabase(t), "/test", "/none", 1),
		"check the user":        strings.Replace(server.NewDatabase(t), "hindsight@", "nobody@", 1),
	} {
		if _, err := OpenPostgres(url); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("want %q in %v", fix, err)
		}
	}
}

func runSuite(t *testing.T, open func(*testing.T) *Store) {
	for name, test := range suite {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func openAt(t testing.TB, url string) *Store {
	t.Helper()
	s, err := OpenPostgres(url)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, s.Close()) })
	return s
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		testenv.Check(t, err)
		return v
	}
}

func accountsAreUniqueAndTextStaysText(t *testing.T, s *Store) {
	odd := account(`Zoë'); DROP TABLE accounts; -- \x00 $1 {now}`)
	odd.Salt, odd.Created = []byte{0, 0xff, '\\'}, time.Unix(1<<33, 0)
	testenv.Check(t, s.AddAccount(odd))
	if got := must(s.Account(odd.Key))(t); !reflect.DeepEqual(got, *odd) {
		t.Errorf("stored %+v, and read %+v", *odd, got)
	}
	if err := s.AddAccount(account(odd.Key)); !errors.Is(err, ErrTaken) {
		t.Errorf("a second of that name: %v", err)
	}
	testenv.Check(t, errors.Join(s.SetOperator(*odd, true), s.RemoveAccount(*odd)))
	next := account(odd.Key)
	if testenv.Check(t, s.AddAccount(next)); next.ID == odd.ID || must(s.Accounts())(t)[0].Operator {
		t.Errorf("the name's next owner is %+v", next)
	}
}

func sessionsAreBoundedAndNeedTheCurrentPassword(t *testing.T, s *Store) {
	ann, now := account("ann"), time.Now()
	testenv.Check(t, s.AddAccount(ann))
	for i := range sessionsPerAccount + 1 {
		testenv.Check(t, s.AddSession(*ann, fmt.Sprint(i), now.Add(time.Hour)))
	}
	_, oldest := s.Session("0", now)
	_, next := s.Session("1", now)
	if !errors.Is(oldest, ErrNotFound) || next != nil {
		t.Errorf("the oldest session: %v; the next: %v", oldest, next)
	}

	// Someone logs in with the old password just as it is being changed.
	testenv.Check(t, s.SetVerifier(*ann, account("new").Verifier))
	for _, err := range []error{s.AddSession(*ann, "late", now), s.SetVerifier(*ann, ann.Verifier), s.RemoveAccount(*ann)} {
		if !errors.Is(err, ErrNotFound) {
			t.Errorf("with the old password: %v", err)
		}
	}
}

func bansOutlastTheirAccount(t *testing.T, s *Store) {
	ann := account("ann")
	testenv.Check(t, s.AddAccount(ann))
	ban := Ban{Subject: ann.BanSubject(), Name: "Ann", Created: time.Unix(7, 0)}
	testenv.Check(t, errors.Join(s.AddBan(ban, ann.ID), s.AddBan(ban, ann.ID)))
	if got := must(s.Bans())(t); !slices.Equal(got, []Ban{ban}) || !must(s.Banned(ban.Subject))(t) {
		t.Errorf("the bans are %v", got)
	}
	if testenv.Check(t, s.RemoveAccount(*ann)); !must(s.Banned(ban.Subject))(t) {
		t.Error("the ban has ended with its account")
	}
}

func guessesAddUp(t *testing.T, s *Store) {
	for i := range 3 {
		if exceed := must(s.GuessesExceed("a", 90*time.Minute))(t); exceed != (i == 2) {
			t.Errorf("after %d hours' worth: %v", i, exceed)
		}
		if added := must(s.AddGuess("a", time.Hour, 90*time.Minute))(t); added == (i == 2) {
			t.Errorf("guess %d: added %v", i, added)
		}
		testenv.Check(t, s.ForgetGuesses())
	}
	if must(s.GuessesExceed("b", 0))(t) {
		t.Error("another's guesses count")
	}
}

func renew(t *testing.T, s *Store, node string, lease time.Duration) []Node {
	t.Helper()
	return must(s.Renew(Node{ID: node, URL: node + ":1"}, lease))(t)
}

func roomOf(game string, epoch int64) []Room {
	return []Room{{Code: "R", Record: &hub.Record{Game: game}, Epoch: epoch, Owner: "o", Occupied: time.Unix(5, 0)}}
}

func epochFencesTheLastOwner(t *testing.T, s *Store) {
	renew(t, s, "a", time.Hour)
	renew(t, s, "b", time.Hour)
	must(s.SaveRooms("a", roomOf("first", 0)))(t)
	if _, err := s.TakeRoom("b", "R", 1); !errors.Is(err, ErrNotFound) {
		t.Fatalf("taking it from a node with a lease: %v", err)
	}
	renew(t, s, "a", -time.Second)
	if _, err := s.TakeRoom("no lease", "R", 1); !errors.Is(err, ErrNotFound) {
		t.Fatalf("taking it with no lease: %v", err)
	}
	if taken := must(s.TakeRoom("b", "R", 1))(t); !reflect.DeepEqual(taken, roomOf("first", 2)[0]) {
		t.Fatalf("took %+v", taken)
	}

	renew(t, s, "a", time.Hour)
	late := roomOf("late", 1)
	for _, stale := range [][]Room{late, roomOf("late", 0), {{Code: "R", Epoch: 1}}} {
		if lost := must(s.SaveRooms("a", stale))(t); !slices.Equal(lost, []string{"R"}) {
			t.Errorf("the last owner has written %+v", stale)
		}
	}
	if w := must(s.FindRoom("R"))(t); w != (Whereabouts{2, Node{"b", "b:1", true}}) || must(s.Rooms())(t)[0].Record.Game != "first" {
		t.Errorf("the room is at %+v", w)
	}
	must(s.SaveRooms("b", []Room{{Code: "R", Epoch: 2}}))(t)
	if must(s.SaveRooms("a", late))(t); len(must(s.Rooms())(t)) > 0 {
		t.Error("the last owner has brought a closed room back")
	}
}

func oneOfManyTakesARoom(t *testing.T, s *Store) {
	must(s.SaveRooms("gone", roomOf("", 0)))(t)
	var racing sync.WaitGroup
	var winners atomic.Int32
	for node := range strings.SplitSeq("abcdefgh", "") {
		renew(t, s, node, time.Hour)
		racing.Go(func() {
			if _, err := s.TakeRoom(node, "R", 1); err == nil {
				winners.Add(1)
			}
		})
	}
	if racing.Wait(); winners.Load() != 1 {
		t.Errorf("%d nodes took it", winners.Load())
	}
}

func releasedLeaseIsNeverRenewed(t *testing.T, s *Store) {
	renew(t, s, "a", time.Hour)
	must(s.SaveRooms("a", roomOf("", 0)))(t)
	testenv.Check(t, s.Release("a"))
	if live := renew(t, s, "a", time.Hour); len(live) > 0 {
		t.Errorf("%v have a lease", live)
	}
	if testenv.Check(t, s.ForgetNodes(time.Hour)); len(must(s.Epochs("a"))(t)) != 1 {
		t.Error("its room is forgotten at once")
	}
	if testenv.Check(t, s.ForgetNodes(0)); len(must(s.Rooms())(t)) != 0 {
		t.Error("its room is never forgotten")
	}
}

func nodesStartTogether(t *testing.T, url string) {
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			s, err := OpenPostgres(url)
			if err == nil {
				err = s.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starting.Wait()
}

func newerFormatIsRefused(t *testing.T, url string) {
	testenv.Check(t, openAt(t, url).writing().exec("INSERT INTO hindsight_format (version_id, is_applied) VALUES (99, TRUE)"))
	if _, err := OpenPostgres(url); err == nil || !strings.Contains(err.Error(), "newer Hindsight") {
		t.Errorf("got %v", err)
	}
}

func TestBadURLsAreRefusedWithoutThePassword(t *testing.T) {
	for _, url := range []string{"mysql://u:hunter2@127.0.0.1/x", "postgres://u:hunter2@127.0.0.1:port/x", "postgres://u:a/hunter2#b@127.0.0.1:1/x", " Postgres://u:hunter2@127.0.0.1:1/x\r\n"} {
		if _, err := OpenPostgres(url); err == nil || strings.Contains(err.Error(), "hunter2") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: %v", url, err)
		}
	}
}

func copyIsWhole(t *testing.T, target *Store) {
	source, ann, gone := openIn(t, t.TempDir()), account("ann"), account("gone")
	testenv.Check(t, errors.Join(source.AddAccount(ann), source.AddAccount(gone), source.RemoveAccount(*gone), source.SetOperator(*ann, true),
		source.AddSession(*ann, "token", time.Unix(9, 0)), source.AddBan(Ban{Subject: "address"}, 0)))
	record(t, source, duel("a", true, ann.ID, 0))
	must(source.Progress.Replace(ann.ID, "duel/1", &proto.Progress{Version: 1, Data: []byte{0, 0xFF}}))(t)
	interrupted, interrupt := context.WithCancel(t.Context())
	if err := source.CopyTo(interrupted, target, func(string, int) { interrupt() }); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted copy gives %v", err)
	}
	testenv.Check(t, source.CopyTo(t.Context(), target, func(string, int) {}))
	contents := func(s *Store) []any {
		return []any{
			must(s.Accounts())(t), must(s.Session("token", time.Unix(0, 0)))(t), must(s.Bans())(t), must(s.Rooms())(t), must(s.Key("decoy"))(t),
			must(s.History(ann.ID, "duel"))(t), claim(t, s), must(s.Progress.Of(ann.ID, "duel"))(t),
		}
	}
	if want, got := contents(source), contents(target); !reflect.DeepEqual(got, want) {
		t.Errorf("copied %+v\nas %+v", want, got)
	}
	next := account("next")
	if testenv.Check(t, target.AddAccount(next)); next.ID <= gone.ID {
		t.Errorf("a new account has the ID %d", next.ID)
	}
	if err := source.CopyTo(t.Context(), target, func(string, int) {}); err == nil || !strings.Contains(err.Error(), "copy into a new one") {
		t.Errorf("a second copy: %v", err)
	}

	uncopied := []string{"guesses", "hindsight_format", "nodes", "referees", "revocations", "sqlite_sequence"}
	for _, c := range copied {
		uncopied = append(uncopied, c.table)
	}
	for _, table := range must(list(source.reading(), single[string], "SELECT name FROM sqlite_schema WHERE type = 'table'"))(t) {
		if !slices.Contains(uncopied, table) {
			t.Errorf("the copy leaves out %s", table)
		}
	}
}
