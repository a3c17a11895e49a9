package store

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// copied lists the tables that outlast a move, each after those that it refers to.
var copied = []struct{ table, columns string }{
	{"accounts", "id, name, name_key, salt, iterations, stored_key, server_key, operator, created"},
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
}

// CopyTo copies an SQLite database into an unused one of PostgreSQL, all or nothing.
func (s *Store) CopyTo(target *Store) error {
	const patience = time.Hour
	source := newStore(s.dialect, s.db, s.aside, s.reads)
	source.timeout = patience
	return source.transact(func(from handle) error {
		return target.transactWithin(patience, func(to handle) error {
			if err := makeWay(to); err != nil {
				return err
			}
			for _, c := range copied {
				if err := copyTable(from, to, c.table, c.columns); err != nil {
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

func copyTable(from, to handle, table, columns string) error {
	values := make([]any, strings.Count(columns, ",")+1)
	into, marks := make([]any, len(values)), make([]string, len(values))
	for i := range values {
		into[i], marks[i] = &values[i], fmt.Sprint("$", i+1)
	}
	insert := fmt.Sprintf("INSERT INTO %s (%s) VALUES (%s)", table, columns, strings.Join(marks, ", "))
	return from.each(func(r row) error {
		if err := r.Scan(into...); err != nil {
			return err
		}
		return to.exec(insert, values...)
	}, "SELECT "+columns+" FROM "+table)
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
