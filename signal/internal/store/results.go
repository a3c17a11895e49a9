package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// gamesPerAccount bounds the totals of one account, since any client can make a game up.
const gamesPerAccount = 100

// Result is the server's verdict on a match.
type Result struct {
	ID, Room string
	Ended    time.Time
	docket.Verdict
	// Announce has a new result wait for [Store.ClaimResults].
	Announce bool
	// Rated has it count in its game's ladder, if it can.
	Rated bool
}

const resultColumns = "id, room, ended, verdict"

func scanResult(r row) (result Result, err error) {
	var ended int64
	var verdict []byte
	if err := r.Scan(&result.ID, &result.Room, &ended, &verdict); err != nil {
		return result, err
	}
	result.Ended = time.Unix(ended, 0)
	return result, json.Unmarshal(verdict, &result.Verdict)
}

func encode(v any) string {
	data, _ := json.Marshal(v) // It is plain data.
	return string(data)
}

// addResults stores those that are new, and adds to each its replay and its ratings.
func addResults(tx handle, results []Result) error {
	accounts, err := lockAccounts(tx, results)
	for i := range results {
		r, nameless := &results[i], false
		for _, account := range r.Accounts() {
			if !accounts[account] {
				r.Verdict, nameless = r.Without(account), true
			}
		}
		if err == nil && r.Verified { // Its match is locked, and so has had no result.
			err = keepReplay(tx, r, nameless)
		}
		if err == nil && r.Rated {
			err = rank(tx, r)
		}
		if err == nil {
			err = addResult(tx, *r)
		}
	}
	return err
}

// lockAccounts returns the players' accounts that still exist, and keeps them from being deleted
// meanwhile. It goes in order, so that two nodes can't deadlock.
func lockAccounts(tx handle, results []Result) (map[int64]bool, error) {
	var ids []int64
	for _, r := range results {
		ids = append(ids, r.Accounts()...)
	}
	slices.Sort(ids)
	exist := map[int64]bool{}
	for _, id := range slices.Compact(ids) {
		err := tx.change("UPDATE accounts SET created = created WHERE id = $1", id)
		if exist[id] = err == nil; err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
	}
	return exist, nil
}

func addResult(tx handle, r Result) error {
	var number int64
	err := tx.row(`INSERT INTO results (id, room, ended, verdict, due_ms) VALUES ($1, $2, $3, $4, CASE WHEN $5 THEN {now} END)
		ON CONFLICT (id) DO NOTHING RETURNING number`, r.ID, r.Room, r.Ended.Unix(), encode(r.Verdict), r.Announce).Scan(&number)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	for _, account := range r.Accounts() {
		if err == nil {
			err = tx.exec("INSERT INTO appearances VALUES ($1, $2, $3)", account, proto.Series(r.Game), number)
		}
		if err == nil {
			err = addToTotals(tx, account, proto.Series(r.Game), r.FateOf(account))
		}
	}
	return err
}

func addToTotals(tx handle, account int64, game string, fate proto.Fate) error {
	column := map[proto.Fate]string{proto.Won: "wins", proto.Lost: "losses", proto.Drawn: "draws"}[fate]
	if column == "" {
		return nil
	}
	err := tx.exec(`INSERT INTO totals SELECT id, $2, 0, 0, 0 FROM accounts WHERE id = $1 AND (SELECT count(*) FROM totals WHERE account = $1) < $3
		ON CONFLICT DO NOTHING`, account, game, gamesPerAccount)
	return cmp.Or(err, tx.exec("UPDATE totals SET "+column+" = "+column+" + 1 WHERE account = $1 AND game = $2", account, game))
}

// forgetInResults takes an account's name out of some results, and reports whether there may be more.
func forgetInResults(tx handle, account int64) (more bool, err error) {
	const most = 50
	numbers, err := list(tx, single[int64], "SELECT result FROM appearances WHERE account = $1 ORDER BY result LIMIT $2", account, most)
	for _, number := range numbers {
		// It is locked as it is read, since another of its players may be leaving too.
		r, err := scanResult(tx.row("UPDATE results SET attempts = attempts WHERE number = $1 RETURNING "+resultColumns, number))
		if err == nil {
			err = cmp.Or(
				tx.exec("UPDATE results SET verdict = $2 WHERE number = $1", number, encode(r.Without(account))),
				tx.exec("DELETE FROM appearances WHERE account = $1 AND result = $2", account, number))
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return false, err
		}
	}
	return len(numbers) == most, err
}

// History returns an account's totals in all versions of a game, and its latest matches there.
func (s *Store) History(account int64, game string) (*proto.History, error) {
	h := &proto.History{Matches: []proto.PastMatch{}}
	err := s.reading().row("SELECT wins, losses, draws FROM totals WHERE account = $1 AND game = $2", account, proto.Series(game)).Scan(&h.Wins, &h.Losses, &h.Draws)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, err
	}
	results, err := list(s.reading(), scanResult, "SELECT "+resultColumns+` FROM results JOIN appearances ON result = number
		WHERE account = $1 AND game = $2 ORDER BY number DESC LIMIT $3`, account, proto.Series(game), proto.HistoryMatches)
	for _, r := range results {
		past := r.Past(account)
		past.Ended = r.Ended.Unix()
		h.Matches = append(h.Matches, past)
	}
	return h, err
}

// TrimResults deletes all but so many of the latest, unless the host has yet to get them.
func (s *Store) TrimResults(keep int) error {
	const old = " FROM results WHERE due_ms IS NULL AND number <= (SELECT max(number) FROM results) - $1"
	return s.ifAny(old, []any{keep}, func() error {
		var err error
		for err == nil { // In steps, so that no other write waits for long.
			err = s.writing().change("DELETE FROM results WHERE number IN (SELECT number"+old+" LIMIT 5000)", keep)
		}
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		return err
	})
}

// ifAny spares an idle database a write.
func (s *database) ifAny(from string, args []any, write func() error) error {
	var found bool
	if err := s.reading().row("SELECT EXISTS (SELECT 1"+from+")", args...).Scan(&found); err != nil || !found {
		return err
	}
	return write()
}

// ClaimResults returns a few that are due for the host, and keeps them from other callers for a while.
func (s *Store) ClaimResults(most int, d time.Duration) (claimed []Result, err error) {
	const due = " FROM results WHERE due_ms <= {now}"
	err = s.ifAny(due, nil, func() (err error) {
		claimed, err = list(s.writing(), scanResult, `UPDATE results SET due_ms = {now} + $2
			WHERE due_ms <= {now} AND number IN (SELECT number`+due+" ORDER BY due_ms, number LIMIT $1) RETURNING "+resultColumns, most, d.Milliseconds())
		return err
	})
	return claimed, err
}

// ResultDelivered records that the host has one.
func (s *Store) ResultDelivered(id string) error {
	return s.writing().exec("UPDATE results SET due_ms = NULL WHERE id = $1", id)
}

// PostponeResult has one that the host did not take wait for as long as the host asks. To that it
// adds about 2 s, and twice as much each time, up to about an hour.
func (s *Store) PostponeResult(id string, asked time.Duration) error {
	jitter := 1600 + rand.IntN(800)
	return s.writing().exec(`UPDATE results SET attempts = attempts + 1,
		due_ms = {now} + $2 + (CAST($3 AS BIGINT) << CASE WHEN attempts < 11 THEN attempts ELSE 11 END)
		WHERE id = $1 AND due_ms IS NOT NULL`, id, asked.Milliseconds(), jitter)
}
