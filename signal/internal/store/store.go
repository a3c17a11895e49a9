// Package store keeps what outlives a server: accounts, sessions, bans, rooms, results, replays, ladders and progress, and
// for several nodes their leases. A method that returns nil has its change on the disk.
//
// It runs on SQLite and on PostgreSQL, with the same statements. Those keep nothing in a
// session, so that they pass through PgBouncer in transaction mode.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Errors that callers tell apart.
var (
	ErrNotFound = errors.New("not found")
	ErrTaken    = errors.New("that name is taken")
	ErrFull     = errors.New("the disk is full: free some space")
)

// A released migration never changes. Add a file with the next number, for each dialect.
//
//go:embed migrations
var migrations embed.FS

// Store is the database. It is safe for concurrent use, also by several processes.
type Store struct {
	*database
	Progress Progress
	Members  Members
	Hearings Hearings
	Replays  Replays
	Ladders  Ladders
	Manners  Manners
	// origin tells this store's revocations from those of other processes.
	origin string
}

func newStore(d dialect, db, aside, reads *sql.DB) *Store {
	connection := &database{dialect: d, db: db, aside: aside, reads: reads}
	return &Store{connection, Progress{connection}, Members{connection}, Hearings{connection}, Replays{connection}, Ladders{connection}, Manners{connection}, rand.Text()}
}

// Key returns a random key that lasts as long as the database: "decoy", or in PostgreSQL "nodes".
func (s *Store) Key(name string) (key []byte, err error) {
	err = s.reading().row("SELECT value FROM keys WHERE name = $1", name).Scan(&key)
	return key, err
}

// migrate brings the database to the latest format, one whole step at a time.
func (s *Store) migrate(steps fs.FS, options ...goose.ProviderOption) error {
	ctx := context.Background()
	provider, err := goose.NewProvider(s.name, s.db, steps, append(options, goose.WithDisableGlobalRegistry(true), goose.WithTableName("hindsight_format"))...)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
	case current > latest:
		return newerFormat(current, latest)
	case current < latest:
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return s.failure(err)
	}
	return s.ifAny(" FROM rooms WHERE deciding", nil, func() error { return s.transact(closeTallies) })
}

func newerFormat(found, known int64) error {
	return fmt.Errorf("it is from a newer Hindsight (format %d; this one knows %d): upgrade, or restore an older backup", found, known)
}

func stepsIn(folder string) fs.FS {
	steps, _ := fs.Sub(migrations, "migrations/"+folder) // The name is valid.
	return steps
}
