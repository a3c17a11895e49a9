package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/pressly/goose/v3"
)

// dialect is what differs between the two databases.
type dialect struct {
	name goose.Dialect
	// now is the database's time in milliseconds. It stands for {now} in a statement.
	now string
	// begin, if set, is the first statement of each transaction.
	begin   string
	timeout time.Duration
	// explain says what to do about the failures that a host may meet.
	explain func(error) error
}

// database runs statements, and knows nothing of the tables.
type database struct {
	dialect
	// aside is for what must not wait behind db: SQLite's reads, and PostgreSQL's leases.
	db, aside  *sql.DB
	reads      *sql.DB // one of those
	statements atomic.Int64
}

// Close closes the database.
func (s *database) Close() error { return s.failure(errors.Join(s.aside.Close(), s.db.Close())) }

// Statements counts those that have been sent.
func (s *database) Statements() int { return int(s.statements.Load()) }

func (s *database) failure(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows):
		return ErrNotFound
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the database gave no answer within %v", s.timeout)
	}
	return s.explain(err)
}

// A handle runs statements, each within the database's timeout: in a transaction, or on their own.
type handle struct {
	database *database
	on       interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
	// failed has the first failure of a transaction. No statement runs after that, since SQLite
	// may have rolled back by itself. So a caller can check several at once.
	failed *error
}

func (s *database) using(db *sql.DB) handle { return handle{s, db, new(error)} }

func (h handle) fail(err error) error {
	if err = h.database.failure(err); *h.failed == nil {
		*h.failed = err
	}
	return err
}

func (s *database) reading() handle { return s.using(s.reads) }
func (s *database) writing() handle { return s.using(s.db) }

func (s *database) transact(do func(handle) error) error { return s.transactWithin(s.timeout, do) }

func (s *database) transactWithin(limit time.Duration, do func(handle) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return s.failure(err)
	}
	h := handle{s, tx, new(error)}
	if s.begin != "" {
		err = h.exec(s.begin)
	}
	if err == nil {
		err = do(h)
	}
	if err != nil {
		_ = tx.Rollback() // After some errors the database has done so already.
	} else {
		err = s.failure(tx.Commit())
	}
	if err != nil && ctx.Err() != nil {
		return s.failure(ctx.Err())
	}
	return err
}

func (h handle) prepare(statement string) (context.Context, context.CancelFunc, string) {
	h.database.statements.Add(1)
	ctx, cancel := context.WithTimeout(context.Background(), h.database.timeout)
	return ctx, cancel, strings.ReplaceAll(statement, "{now}", h.database.now)
}

func (h handle) exec(statement string, args ...any) error {
	if err := h.change(statement, args...); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}

// change is exec for a statement that must touch a row, or else fail with ErrNotFound.
func (h handle) change(statement string, args ...any) error {
	if *h.failed != nil {
		return *h.failed
	}
	ctx, cancel, statement := h.prepare(statement)
	defer cancel()
	result, err := h.on.ExecContext(ctx, statement, args...)
	if err != nil {
		return h.fail(err)
	}
	n, err := result.RowsAffected()
	if err == nil && n == 0 {
		return ErrNotFound
	}
	return err
}

// A row is one that a query has found.
type row interface{ Scan(...any) error }

type rowFunc func(...any) error

func (f rowFunc) Scan(into ...any) error { return f(into...) }

// row is for a query that finds one row at most. Scan runs it.
func (h handle) row(query string, args ...any) row {
	return rowFunc(func(into ...any) error {
		found := ErrNotFound
		if err := h.each(func(r row) error { found = nil; return r.Scan(into...) }, query, args...); err != nil {
			return err
		}
		return found
	})
}

func (h handle) each(visit func(row) error, query string, args ...any) error {
	if *h.failed != nil {
		return *h.failed
	}
	ctx, cancel, query := h.prepare(query)
	defer cancel()
	rows, err := h.on.QueryContext(ctx, query, args...)
	if err != nil {
		return h.fail(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return h.fail(rows.Err())
}

func list[T any](h handle, scan func(row) (T, error), query string, args ...any) ([]T, error) {
	all := []T{}
	err := h.each(func(r row) error {
		one, err := scan(r)
		all = append(all, one)
		return err
	}, query, args...)
	return all, err
}

// single scans a row of one column.
func single[T any](r row) (value T, err error) {
	err = r.Scan(&value)
	return value, err
}
