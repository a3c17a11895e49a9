package store

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// verify stores a duel that has been heard, with a change, and returns its replay's link.
func verify(t *testing.T, s *Store, id string, ann, bob int64, change func(*Result, *proto.Result)) string {
	t.Helper()
	results := []Result{duel(id, true, ann, bob)}
	r := &results[0]
	r.Verified, r.Rated, r.Prover = true, true, 1
	change(r, &r.Versions[0].Result)
	testenv.Check(t, s.writing().exec("INSERT INTO hearings (match_id, member, rules, replay, nameless) VALUES ($1, 1, '', $2, $3)", id, []byte("named"), []byte("blank")))
	record(t, s, results...)
	return r.Replay
}

func asItIs(*Result, *proto.Result) {}

func onlyVerifiedContestsAreRated(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	for i, change := range []func(*Result, *proto.Result){
		asItIs,
		func(r *Result, _ *proto.Result) { r.Verified = false },
		func(r *Result, _ *proto.Result) { r.Rated = false },
		func(r *Result, _ *proto.Result) { r.Practice = true },
		func(r *Result, _ *proto.Result) { r.Entrants[1].Account = 0 },
		func(_ *Result, end *proto.Result) { end.Continued = true },
		func(_ *Result, end *proto.Result) { end.Stopped = true },
	} {
		verify(t, s, fmt.Sprint(i), ann.ID, bob.ID, change)
	}
	l := must(s.Ladders.Of("duel/9", 0, bob.ID))(t)
	if got := fmt.Sprint(l.Ratings.Players, l.Ratings.Top, *l.Ratings.Own, l.Scores.Players); got != "2 [{1 ann 1662 1 } {2 bob 1338 1 }] {2 bob 1338 1 } 0" {
		t.Errorf("got %s", got)
	}
	testenv.Check(t, s.RemoveAccount(*ann))
	if got := fmt.Sprint(must(s.Ladders.Of("duel", 0, 0))(t).Ratings); got != "{1 [{1 bob 1338 1 }] <nil>}" {
		t.Errorf("without Ann: %s", got)
	}
}

func bestScoreKeepsItsReplay(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	var links []string
	for _, score := range []int{5, 9, 7} {
		links = append(links, verify(t, s, fmt.Sprint(score), ann.ID, bob.ID, func(_ *Result, end *proto.Result) { end.Cooperative, end.Players[0].Score = true, score }))
	}
	testenv.Check(t, s.Replays.Trim(-time.Hour, 1000))
	l := must(s.Ladders.Of("duel", 0, ann.ID))(t)
	if *l.Scores.Own != (proto.Rung{Place: 1, Name: "ann", Value: 9, Replay: links[1]}) || l.Ratings.Players != 0 {
		t.Errorf("got %+v", l)
	}
	if _, _, err := s.Replays.Of(links[1]); err != nil {
		t.Errorf("the best score's replay: %v", err)
	}
	if _, _, err := s.Replays.Of(links[2]); !errors.Is(err, ErrNotFound) {
		t.Errorf("another, which is too old: %v", err)
	}
}

func replaysAreBoundedAndLoseDeletedNames(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	oldest := verify(t, s, "oldest", ann.ID, bob.ID, asItIs)
	testenv.Check(t, s.writing().exec("UPDATE replays SET kept_ms = kept_ms - 1000"))
	before := verify(t, s, "before", ann.ID, bob.ID, asItIs)
	want := func(link, text string) {
		t.Helper()
		if _, data, _ := s.Replays.Of(link); string(data) != text {
			t.Errorf("got %q, want %q", data, text)
		}
	}
	testenv.Check(t, s.Replays.Trim(time.Hour, 19))
	want(oldest, "")
	want(before, "named")
	testenv.Check(t, s.RemoveAccount(*ann))
	want(before, "blank")
	want(verify(t, s, "after", ann.ID, bob.ID, asItIs), "blank")
}

// BenchmarkLadder reads the top and the last player's place, of 100,000.
func BenchmarkLadder(b *testing.B) {
	const players = 100_000
	for name, open := range map[string]func() *Store{
		"SQLite":     func() *Store { return openIn(b, b.TempDir()) },
		"PostgreSQL": func() *Store { return openAt(b, testenv.StartPostgres(b).NewDatabase(b)) },
	} {
		s := open()
		testenv.Check(b, errors.Join(
			s.writing().exec(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
				INSERT INTO accounts (name, name_key, salt, iterations, stored_key, server_key, operator, created) SELECT 'p' || i, 'p' || i, $2, 0, $2, $2, FALSE, 0 FROM n`, players, []byte{0}),
			s.writing().exec("INSERT INTO ratings SELECT id, 'duel', 3000 - id / 40, 1, 1500, 50, 0.06, 0 FROM accounts")))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if l := must(s.Ladders.Of("duel", 0, players))(b); l.Ratings.Own.Place != players {
					b.Fatalf("got %+v", l.Ratings.Own)
				}
			}
		})
	}
}

func replayPastItsLimitIsNotKept(t *testing.T, s *Store) {
	ann, bob := annAndBob(t, s)
	for past, kept := range []bool{true, false} {
		results := []Result{duel(fmt.Sprint(past), true, ann.ID, bob.ID)}
		r := &results[0]
		r.Verified, r.Prover = true, 1
		testenv.Check(t, s.writing().exec("INSERT INTO hearings (match_id, member, rules, replay, nameless) VALUES ($1, 1, '', $2, $3)", r.ID, make([]byte, MaxReplayBytes+past), []byte("blank")))
		if record(t, s, results...); (r.Replay != "") != kept {
			t.Errorf("%d bytes past the limit, its link is %q", past, r.Replay)
		}
	}
}
