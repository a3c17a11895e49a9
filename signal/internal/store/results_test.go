package store

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
)

// duel returns a result in which Ann beats Bob.
func duel(id string, agreed bool, ann, bob int64) Result {
	version := docket.Version{By: []proto.ID{1, 2}, Result: proto.Result{
		Headline: "Ann has it\x00", Players: []proto.Standing{{Member: 1, Name: "Ann", Won: true}, {Member: 2, Name: "Bob"}},
	}}
	return Result{ID: id, Room: "R", Ended: time.Unix(9, 0), Announce: true, Verdict: docket.Verdict{
		Game: "duel/" + id, Agreed: agreed, Versions: []docket.Version{version},
		Entrants: []docket.Entrant{{ID: 1, Name: "Ann", Account: ann}, {ID: 2, Name: "Bob", Account: bob}},
	}}
}

func record(t *testing.T, s *Store, results ...Result) {
	t.Helper()
	testenv.Check(t, s.transact(func(tx handle) error { return addResults(tx, results) }))
}

func claim(t *testing.T, s *Store) []Result {
	t.Helper()
	return must(s.ClaimResults(10, time.Hour))(t)
}

func annAndBob(t *testing.T, s *Store) (ann, bob *Account) {
	t.Helper()
	ann, bob = account("ann"), account("bob")
	testenv.Check(t, errors.Join(s.AddAccount(ann), s.AddAccount(bob)))
	return ann, bob
}

func historyCountsAgreedResultsOnce(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	record(t, s, duel("a", true, ann.ID, bob.ID), duel("b", false, ann.ID, bob.ID))
	record(t, s, duel("a", true, ann.ID, bob.ID))
	for _, c := range []struct {
		account    *Account
		game, want string
	}{
		{ann, "duel/7", "{1 0 0 [{9 disputed [] [Bob]  <nil>} {9 won [] [Bob]  <nil>}]}"},
		{bob, "duel/7", "{0 1 0 [{9 disputed [] [Ann]  <nil>} {9 lost [] [Ann]  <nil>}]}"},
		{bob, "race/1", "{0 0 0 []}"},
	} {
		if got := fmt.Sprint(*must(s.History(c.account.ID, c.game))(t)); got != c.want {
			t.Errorf("%s in %s: %s", c.account.Name, c.game, got)
		}
	}
}

func deletedAccountLeavesNoName(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	record(t, s, duel("before", true, ann.ID, bob.ID))
	testenv.Check(t, s.RemoveAccount(*ann))
	record(t, s, duel("after", true, ann.ID, bob.ID))
	if stored := fmt.Sprint(claim(t, s)); strings.Contains(stored, "Ann") || strings.Count(stored, "Bob") != 4 {
		t.Errorf("the results are %s", stored)
	}
	if got := fmt.Sprint(*must(s.History(bob.ID, "duel"))(t)); got != "{0 2 0 [{9 lost [] []  <nil>} {9 lost [] []  <nil>}]}" {
		t.Errorf("Bob has %s", got)
	}
}

func longHistoryIsForgottenWhole(t *testing.T, s *Store) {
	ann, _ := annAndBob(t, s)
	for i := range 120 {
		record(t, s, duel(fmt.Sprint(i), true, ann.ID, 0))
	}
	testenv.Check(t, s.RemoveAccount(*ann))
	if stored := must(s.ClaimResults(200, time.Hour))(t); len(stored) != 120 || strings.Contains(fmt.Sprint(stored), "Ann") {
		t.Errorf("the results are %v", stored)
	}
}

func resultIsKeptUntilTheHostHasIt(t *testing.T, s *Store) {
	ann, _ := annAndBob(t, s)
	record(t, s, duel("a", true, ann.ID, 0), duel("b", true, ann.ID, 0), duel("c", true, ann.ID, 0))
	if first, second := claim(t, s), claim(t, s); len(first) != 3 || len(second) != 0 {
		t.Fatalf("claimed %d, and then %d", len(first), len(second))
	}
	testenv.Check(t, errors.Join(s.ResultDelivered("a"), s.PostponeResult("b", 0), s.ResultDelivered("c"), s.TrimResults(1)))
	if h := must(s.History(ann.ID, "duel"))(t); len(h.Matches) != 2 || h.Wins != 3 {
		t.Errorf("after trimming: %+v", h)
	}
	var again []Result
	testenv.Eventually(t, "the postponed one is due", func() bool { again = claim(t, s); return len(again) > 0 })
	if len(again) != 1 || again[0].ID != "b" {
		t.Errorf("got %+v", again)
	}
}

func TestOneTrimIsEnough(t *testing.T) {
	s := must(Open(""))(t)
	defer s.Close()
	testenv.Check(t, s.writing().exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
		INSERT INTO results (id, room, ended, verdict) SELECT i, '', 0, '{}' FROM n`))
	testenv.Check(t, s.TrimResults(1000))
	if left := must(single[int](s.reading().row("SELECT count(*) FROM results")))(t); left != 1000 {
		t.Errorf("%d are left", left)
	}
}
