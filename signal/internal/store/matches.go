package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
)

// Match is a match's row, inside a transaction.
type Match struct {
	ID string
	// Record is nil once the match has had its verdict. Verdict is then that, unless it has been trimmed.
	Record  *docket.Record
	Verdict *docket.Verdict
	// A Judge sets these.
	Uploads []docket.Upload
	Heard   []Heard
}

// Judge changes an open match's record, and returns its verdict or else when to look again.
// now is by the database's clock.
type Judge func(m *Match, now time.Time) (_ *docket.Verdict, again time.Time)

// UpdateMatches has each of some matches judged, in one transaction, and returns them as they
// then are. New results take Announce and Rated from like.
func (s *Store) UpdateMatches(ids []string, like Result, judge Judge) (matches []Match, err error) {
	err = s.transact(func(tx handle) error {
		var results []Result
		var tried []string
		for _, id := range slices.Sorted(slices.Values(ids)) { // In order, so that two nodes can't deadlock.
			m, now, err := lockMatch(tx, id)
			if err == nil && m.Record != nil {
				var again time.Time
				m.Verdict, again = judge(&m, now)
				if err = saveEvidence(tx, &m); m.Verdict != nil {
					if m.Record.HasExhibits {
						tried = append(tried, id)
					}
					like.ID, like.Room, like.Ended, like.Verdict = id, m.Record.Room, now, *m.Verdict
					results, m.Record, again = append(results, like), nil, now.Add(docket.TicketLife)
				}
				err = cmp.Or(err, saveMatch(tx, m, again))
			}
			if err != nil {
				return err
			}
			matches = append(matches, m)
		}
		err := addResults(tx, results)
		for _, r := range results {
			matches[slices.IndexFunc(matches, func(m Match) bool { return m.ID == r.ID })].Verdict = &r.Verdict
		}
		for _, id := range tried {
			err = cmp.Or(err, dropEvidence(tx, id))
		}
		return err
	})
	return matches, err
}

func lockMatch(tx handle, id string) (m Match, now time.Time, err error) {
	var record []byte
	var ms int64
	err = tx.row("INSERT INTO matches VALUES ($1, '{}', 0) ON CONFLICT (id) DO UPDATE SET due_ms = matches.due_ms RETURNING record, {now}", id).Scan(&record, &ms)
	if m.ID, now = id, time.UnixMilli(ms); err != nil {
		return m, now, err
	}
	if record != nil {
		return m, now, json.Unmarshal(record, &m.Record)
	}
	result, err := scanResult(tx.row("SELECT "+resultColumns+" FROM results WHERE id = $1", id))
	if errors.Is(err, ErrNotFound) {
		return m, now, nil
	}
	m.Verdict = &result.Verdict
	return m, now, err
}

func saveMatch(tx handle, m Match, due time.Time) error {
	var record any
	switch {
	case m.Record == nil:
	case m.Record.Empty():
		return tx.exec("DELETE FROM matches WHERE id = $1", m.ID)
	default:
		record = encode(m.Record)
	}
	return tx.exec("UPDATE matches SET record = $2, due_ms = $3 WHERE id = $1", m.ID, record, due.UnixMilli())
}

// DueMatches returns some of the open matches that are to be looked at again. It forgets those
// whose verdict is so old that no statement about them is taken any more.
func (s *Store) DueMatches(most int) (open []string, err error) {
	var forgotten bool
	err = s.reading().each(func(r row) error {
		var id string
		var closed bool
		err := r.Scan(&id, &closed)
		if forgotten = forgotten || closed; !closed {
			open = append(open, id)
		}
		return err
	}, "SELECT id, record IS NULL FROM matches WHERE due_ms <= {now} ORDER BY due_ms LIMIT $1", most)
	if err == nil && forgotten {
		err = s.writing().exec("DELETE FROM matches WHERE id IN (SELECT id FROM matches WHERE due_ms <= {now} AND record IS NULL LIMIT 5000)")
	}
	return open, err
}
