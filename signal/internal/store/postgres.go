package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
)

var postgresDialect = dialect{
	name: goose.DialectPostgres, now: "(extract(epoch FROM statement_timestamp()) * 1000)::bigint", timeout: 4 * time.Second, explain: explainPostgres,
	// A node that freezes inside a transaction must not keep its rooms locked against the next owner.
	begin: "SET LOCAL idle_in_transaction_session_timeout = 3000",
}

// OpenPostgres opens the database at a URL, and creates or upgrades its tables as needed.
func OpenPostgres(url string) (*Store, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" {
		return nil, errors.New("the database's URL must look like postgres://USER:PASSWORD@HOST/NAME")
	}
	config, err := pgx.ParseConfig(scheme + "://" + rest) // Its errors hide the password.
	if err != nil {
		return nil, err
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // A prepared statement belongs to a session.
	const connections = 8
	db, leases := stdlib.OpenDB(*config), stdlib.OpenDB(*config)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	s := newStore(postgresDialect, db, leases, db)
	if err := s.migrateInTurn(); err != nil {
		return nil, errors.Join(fmt.Errorf("can't open the database %s on %s: %s", config.Database, config.Host, strings.Join(strings.Fields(err.Error()), " ")), s.Close())
	}
	return s, nil
}

// migrateInTurn keeps nodes that start together from upgrading at once. Its lock lasts as long as a transaction.
func (s *Store) migrateInTurn() error {
	if err := s.reading().exec("SELECT 1"); err != nil { // So that a wrong address fails soon.
		return err
	}
	ctx := context.Background()
	turn, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }() // It has changed nothing.
	if _, err := turn.ExecContext(ctx, "SELECT pg_advisory_xact_lock($1)", applicationID); err != nil {
		return err
	}
	return s.migrate(ctx, stepsIn("postgres"))
}

func explainPostgres(err error) error {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	switch failure.Code {
	case "23505": // unique_violation
		return ErrTaken
	case "53100": // disk_full
		return ErrFull
	case "42P07": // duplicate_table
		return errors.New("it has another program's tables: give Hindsight a database of its own")
	case "42501": // insufficient_privilege
		return fmt.Errorf("%w: make this user the database's owner", failure)
	}
	return err
}
