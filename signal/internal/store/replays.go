package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// MaxReplayBytes bounds a replay that is kept.
const MaxReplayBytes = 8 << 20

// Replays is the part of a Store that has those of verified matches.
type Replays struct{ database *database }

// Of returns the one with a link, and its game's ID.
func (s Replays) Of(link string) (game string, data []byte, err error) {
	err = s.database.reading().row("SELECT game, data FROM replays WHERE link = $1", link).Scan(&game, &data)
	return game, data, err
}

// Trim deletes those that are too old, and then the oldest until the rest fit. That of a best score goes last, and never for its age.
func (s Replays) Trim(age time.Duration, maxBytes int) error {
	const scored = "EXISTS (SELECT 1 FROM scores WHERE replay = link)"
	const old = " FROM replays WHERE kept_ms < {now} - $1 AND NOT " + scored
	err := s.database.ifAny(old, []any{age.Milliseconds()}, func() error {
		return s.database.writing().exec("DELETE FROM replays WHERE link IN (SELECT link"+old+" LIMIT 1000)", age.Milliseconds())
	})
	total, sumErr := single[int](s.database.reading().row("SELECT CAST(COALESCE(sum(bytes), 0) AS BIGINT) FROM replays"))
	for _, which := range []string{"NOT " + scored, scored} {
		for err = cmp.Or(err, sumErr); err == nil && total > maxBytes; {
			var freed int
			freed, err = single[int](s.database.writing().row("DELETE FROM replays WHERE link = (SELECT link FROM replays WHERE " + which + " ORDER BY kept_ms LIMIT 1) RETURNING bytes"))
			total -= freed
		}
		if errors.Is(err, ErrNotFound) {
			err = nil
		}
	}
	return err
}

// keepReplay moves that of a verified result out of its hearing, and gives the result its link.
func keepReplay(tx handle, r *Result, nameless bool) error {
	link, data := strings.ToLower(rand.Text()), "replay, nameless"
	if nameless {
		data = "nameless, NULL"
	}
	err := tx.change(`INSERT INTO replays SELECT $1, $2, {now}, length(replay) + length(nameless), `+data+` FROM hearings
		WHERE match_id = $3 AND member = $4 AND length(replay) BETWEEN 1 AND $5`, link, proto.Series(r.Game), r.ID, r.Prover, MaxReplayBytes)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	r.Replay = link
	for _, account := range r.Accounts() {
		err = cmp.Or(err, tx.exec("INSERT INTO casts VALUES ($1, $2)", account, link))
	}
	return err
}

// forgetInReplays is as forgetInResults.
func forgetInReplays(tx handle, account int64) (more bool, err error) {
	const most = 50
	links, err := list(tx, single[string], "SELECT replay FROM casts WHERE account = $1 ORDER BY replay LIMIT $2", account, most)
	for _, link := range links {
		err = cmp.Or(err,
			tx.exec("UPDATE replays SET data = nameless, bytes = length(nameless), nameless = NULL WHERE link = $1 AND nameless IS NOT NULL", link),
			tx.exec("DELETE FROM casts WHERE account = $1 AND replay = $2", account, link))
	}
	return len(links) == most, err
}
