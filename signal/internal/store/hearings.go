package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Hearings is the part of a Store that has the referees' queue.
type Hearings struct{ database *database }

// Offer says for a while that there are referees for some rules, and returns all for which there are.
func (s Hearings) Offer(rules []string, d time.Duration) ([]string, error) {
	var err error
	for _, r := range rules {
		err = cmp.Or(err, s.database.writing().exec("INSERT INTO referees VALUES ($1, {now} + $2) ON CONFLICT (rules) DO UPDATE SET expires_ms = excluded.expires_ms", r, d.Milliseconds()))
	}
	all, listErr := list(s.database.reading(), single[string], "SELECT rules FROM referees WHERE expires_ms > {now}")
	return all, cmp.Or(err, listErr)
}

// Pieces counts those that are stored, of all exhibits.
func (s Hearings) Pieces() (int, error) {
	return single[int](s.database.reading().row("SELECT count(*) FROM pieces"))
}

// Case is an exhibit that awaits its hearing.
type Case struct {
	Match string
	By    proto.ID
	// Record is nil if the match has had its verdict meanwhile.
	Record  *docket.Record
	Exhibit []byte
}

// Claim returns the oldest case under some rules, or nil, and keeps it from other callers for a while.
func (s Hearings) Claim(rules string, d time.Duration) (*Case, error) {
	const due = " FROM hearings WHERE due_ms <= {now} AND rules = $1"
	var c Case
	err := s.database.ifAny(due, []any{rules}, func() error {
		return s.database.writing().row(`UPDATE hearings SET due_ms = {now} + $2 WHERE due_ms <= {now}
			AND (match_id, member) IN (SELECT match_id, member`+due+" ORDER BY due_ms LIMIT 1) RETURNING match_id, member", rules, d.Milliseconds()).Scan(&c.Match, &c.By)
	})
	if err == nil && c.Match != "" {
		err = s.read(&c)
	}
	if errors.Is(err, ErrNotFound) || err == nil && c.Match == "" {
		return nil, nil
	}
	return &c, err
}

func (s Hearings) read(c *Case) error {
	record, err := single[[]byte](s.database.reading().row("SELECT record FROM matches WHERE id = $1", c.Match))
	if err != nil || record == nil {
		return err
	}
	return cmp.Or(json.Unmarshal(record, &c.Record), s.database.reading().each(func(r row) error {
		piece, err := single[[]byte](r)
		c.Exhibit = append(c.Exhibit, piece...)
		return err
	}, "SELECT data FROM pieces WHERE match_id = $1 AND member = $2 ORDER BY start", c.Match, c.By))
}

// Heard is the end of a hearing.
type Heard struct {
	By proto.ID
	*docket.Answer
}

// saveEvidence stores what a judge has added to a match.
func saveEvidence(tx handle, m *Match) (err error) {
	const own = " WHERE match_id = $1 AND member = $2"
	for _, h := range m.Heard {
		err = cmp.Or(err, tx.exec("DELETE FROM pieces"+own, m.ID, h.By),
			tx.exec("UPDATE hearings SET due_ms = NULL, replay = $3, nameless = $4"+own, m.ID, h.By, h.Replay, h.Nameless))
	}
	for _, u := range m.Uploads {
		if u.Offset == 0 {
			err = cmp.Or(err, tx.exec("DELETE FROM pieces"+own, m.ID, u.By), tx.exec("DELETE FROM hearings"+own, m.ID, u.By))
		}
		if err = cmp.Or(err, tx.exec("INSERT INTO pieces VALUES ($1, $2, $3, $4)", m.ID, u.By, u.Offset, u.Data)); u.Last {
			err = cmp.Or(err, tx.exec("INSERT INTO hearings (match_id, member, rules, due_ms) VALUES ($1, $2, $3, {now})", m.ID, u.By, m.Record.Rules))
		}
	}
	return err
}

func dropEvidence(tx handle, match string) error {
	return cmp.Or(tx.exec("DELETE FROM pieces WHERE match_id = $1", match), tx.exec("DELETE FROM hearings WHERE match_id = $1", match))
}
