package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// copied lists the tables that outlast a move, each after those that it refers to.
var copied = []struct{ table, columns string }{
	{"accounts", "id, name, name_key, salt, iterations, stored_key, server_key, operator, created, subject, shown_key"},
	{"sessions", "id, token_hash, account, expires"},
	{"bans", "subject, name, created"},
	{"rooms", roomColumns},
	{"copies", "room, copy"},
	{"aliases", "alias, room"},
	{"keys", "name, value"},
	{"results", "number, id, room, ended, verdict, due_ms, attempts"},
	{"matches", "id, record, due_ms"},
	{"appearances", "account, game, result"},
	{"totals", "account, game, wins, losses, draws"},
	{"progress", "account, game, revision, version, written, at_ms, data"},
	{"pieces", "match_id, member, start, data"},
	{"hearings", "match_id, member, rules, due_ms, replay, nameless"},
	{"replays", "link, game, kept_ms, bytes, data, nameless"},
	{"casts", "account, replay"},
	{"ratings", "account, game, value, matches, exact, deviation, volatility, at_ms"},
	{"scores", "account, game, value, replay"},
	{"mutes", "person, muted, at_ms"},
	{"complaints", "id, accuser, accused, at_ms, complaint"},
}

// CopyTo copies an SQLite database into an unused one of PostgreSQL, all or nothing. It tells
// progress how many rows of a table it has copied so far.
func (s *Store) CopyTo(ctx context.Context, target *Store, progress func(table string, rows int)) error {
	const patience = time.Hour
	source := newStore(s.dialect, s.db, s.aside, s.reads)
	source.timeout = patience
	return source.transact(func(from handle) error {
		return target.transactWithin(patience, func(to handle) error {
			if err := makeWay(to); err != nil {
				return err
			}
			for _, c := range copied {
				if err := copyTable(ctx, from, to, c.table, c.columns, progress); err != nil {
					return fmt.Errorf("copying %s: %w", c.table, err)
				}
			}
			return copyCounters(from, to)
		})
	})
}

func makeWay(to handle) error {
	var used bool
	err := to.row(`SELECT EXISTS (SELECT 1 FROM accounts UNION ALL SELECT 1 FROM bans UNION ALL SELECT 1 FROM rooms UNION ALL SELECT 1 FROM results
		UNION ALL SELECT 1 FROM nodes WHERE expires_ms > {now})`).Scan(&used)
	if err == nil && used {
		return errors.New("the PostgreSQL database has accounts, rooms or running servers: copy into a new one, before any server starts on it")
	}
	if err == nil {
		err = to.exec("DELETE FROM keys WHERE name = 'decoy'")
	}
	if err == nil { // The rooms' node has handed them over.
		err = to.exec("INSERT INTO nodes VALUES ('', '', {now} - 1) ON CONFLICT DO NOTHING")
	}
	return err
}

// copyTable sends many rows in each statement.
func copyTable(ctx context.Context, from, to handle, table, columns string, progress func(string, int)) error {
	const batchRows, batchBytes = 500, 1 << 20
	var (
		width       = strings.Count(columns, ",") + 1
		values      []any
		tuples      []string
		bytes, done int
	)
	flush := func() error {
		if len(tuples) == 0 || ctx.Err() != nil {
			return ctx.Err()
		}
		err := to.exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES %s", table, columns, strings.Join(tuples, ", ")), values...)
		done, values, tuples, bytes = done+len(tuples), nil, nil, 0
		progress(table, done)
		return err
	}
	err := from.each(func(r row) error {
		cells, into, marks := make([]any, width), make([]any, width), make([]string, width)
		for i := range cells {
			into[i], marks[i] = &cells[i], fmt.Sprint("$", len(values)+i+1)
		}
		if err := r.Scan(into...); err != nil {
			return err
		}
		for _, cell := range cells {
			blob, _ := cell.([]byte)
			bytes += len(blob)
		}
		if values, tuples = append(values, cells...), append(tuples, "("+strings.Join(marks, ", ")+")"); len(tuples) < batchRows && bytes < batchBytes {
			return nil
		}
		return flush()
	}, "SELECT "+columns+" FROM "+table)
	if err != nil {
		return err
	}
	return flush()
}

// copyCounters keeps the number of a deleted row from being used again.
func copyCounters(from, to handle) error {
	for table, column := range map[string]string{"accounts": "id", "sessions": "id", "results": "number"} {
		var last int64
		err := from.row("SELECT COALESCE(max(seq), 0) FROM sqlite_sequence WHERE name = $1", table).Scan(&last)
		if err == nil {
			err = to.exec("SELECT setval(pg_get_serial_sequence($1, $2), $3, FALSE)", table, column, last+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
