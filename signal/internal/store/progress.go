package store

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// ProgressGames is the most games in which one account keeps progress.
const ProgressGames = 64

// ErrTooManyGames is the error for one more.
var ErrTooManyGames = errors.New("the account has progress in too many games")

// Progress is the part of a Store that has what accounts keep of games.
type Progress struct{ database *database }

// Of returns an account's in all versions of a game, or nil.
func (s Progress) Of(account int64, game string) (*proto.Progress, error) {
	var p proto.Progress
	err := s.database.reading().row("SELECT revision, version, written, at_ms, substr(data, 2) FROM progress WHERE account = $1 AND game = $2",
		account, proto.Series(game)).Scan(&p.Revision, &p.Version, &p.Match, &p.At, &p.Data)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return &p, err
}

// Replace stores progress under the next revision, if the stored one has its revision. With 0 there must be none.
func (s Progress) Replace(account int64, game string, p *proto.Progress) (stored bool, err error) {
	const format = 1 // It also keeps the column from being empty, which SQLite's driver takes for NULL.
	values := []any{account, proto.Series(game), p.Revision, p.Version, p.Match, p.At, append([]byte{format}, p.Data...)}
	err = s.database.transact(func(tx handle) error {
		if p.Revision != 0 {
			return tx.change(`UPDATE progress SET revision = revision + 1, version = $4, written = $5, at_ms = $6, data = $7
				WHERE account = $1 AND game = $2 AND revision = $3`, values...)
		}
		games, err := single[int](tx.row("SELECT count(*) FROM progress WHERE account = $1 AND game <> $2", values[:2]...))
		if err == nil && games >= ProgressGames {
			return ErrTooManyGames
		}
		return tx.change("INSERT INTO progress VALUES ($1, $2, CAST($3 AS BIGINT) + 1, $4, $5, $6, $7) ON CONFLICT DO NOTHING", values...)
	})
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}
