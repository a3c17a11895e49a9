package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

var postgresDialect = dialect{
	name: goose.DialectPostgres, now: "(extract(epoch FROM statement_timestamp()) * 1000)::bigint", timeout: 4 * time.Second, explain: explainPostgres,
	// A node that freezes inside a transaction must not keep its rooms locked against the next owner.
	begin: "SET LOCAL idle_in_transaction_session_timeout = 3000",
}

var errBadURL = errors.New("the database's URL must look like postgres://USER:PASSWORD@HOST/NAME, with any / # ? or @ in the password percent-encoded")

// OpenPostgres opens the database at a URL, and creates or upgrades its tables as needed.
func OpenPostgres(url string) (*Store, error) {
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	if scheme = strings.ToLower(scheme); scheme != "postgres" && scheme != "postgresql" || strings.Contains(rest, "#") {
		return nil, errBadURL
	}
	config, err := pgx.ParseConfig(scheme + "://" + rest) // Its errors hide the password.
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errBadURL, err)
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // A prepared statement belongs to a session.
	follow := followFailover(&config.Config)
	const connections = 8
	db, leases := stdlib.OpenDB(*config, follow...), stdlib.OpenDB(*config, follow...)
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	s := newStore(postgresDialect, db, leases, db)
	if err = s.checkSettings(); err == nil {
		err = s.migrateInTurn()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("can't open the database %s on %s: %s", config.Database, config.Host, strings.Join(strings.Fields(err.Error()), " ")), s.Close())
	}
	return s, nil
}

// followFailover keeps the pools on a server that can write, among all that the URL or its name leads to.
// Once one connection has been refused a write, none from before then is used again.
func followFailover(config *pgconn.Config) []stdlib.OptionOpenDB {
	const readOnly, born = "25006", "born"
	if config.ValidateConnect == nil {
		config.ValidateConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresDialect.timeout/3) // A silent host must leave time for the next.
	var refusals atomic.Int64
	keepsOpen := config.OnPgError
	config.OnPgError = func(conn *pgconn.PgConn, err *pgconn.PgError) bool {
		if err.Code == readOnly {
			refusals.Add(1)
		}
		return keepsOpen(conn, err)
	}
	return []stdlib.OptionOpenDB{
		stdlib.OptionAfterConnect(func(_ context.Context, conn *pgx.Conn) error {
			conn.PgConn().CustomData()[born] = refusals.Load()
			return nil
		}),
		stdlib.OptionResetSession(func(_ context.Context, conn *pgx.Conn) error {
			if conn.PgConn().CustomData()[born] != refusals.Load() {
				return driver.ErrBadConn
			}
			return nil
		}),
	}
}

// checkSettings refuses what would spoil names, or fail writes that race. A client can't set either through PgBouncer.
func (s *Store) checkSettings() error {
	var encoding, isolation string
	err := s.reading().row("SELECT current_setting('server_encoding'), current_setting('default_transaction_isolation')").Scan(&encoding, &isolation)
	switch {
	case err != nil:
		return err
	case encoding != "UTF8" && encoding != "SQL_ASCII": // The second keeps any bytes.
		return fmt.Errorf("its encoding is %s: make one with `createdb --encoding=UTF8 --template=template0`", encoding)
	case !strings.HasPrefix(isolation, "read "):
		return fmt.Errorf("its transactions are %s: run `ALTER DATABASE … SET default_transaction_isolation = 'read committed'`", isolation)
	}
	return nil
}

// migrateInTurn keeps nodes that start together from upgrading at once. The lock is a row with a lease,
// so it holds no connection of a pool, and a node that freezes with it loses it.
func (s *Store) migrateInTurn() error {
	locker, err := lock.NewPostgresTableLocker(lock.WithTableName("hindsight_upgrading"), lock.WithTableLockTimeout(time.Second, 300))
	if err != nil {
		return err
	}
	return s.migrate(stepsIn("postgres"), goose.WithLocker(locker))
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
	case "28P01", "28000": // invalid_password, invalid_authorization_specification
		return fmt.Errorf("%s: check the user and the password in the URL, and pg_hba.conf", failure.Message)
	case "3D000": // invalid_catalog_name
		return fmt.Errorf("%s: make it with createdb", failure.Message)
	case "42P07": // duplicate_table
		return errors.New("it has another program's tables: give Hindsight a database of its own")
	case "42501": // insufficient_privilege
		return fmt.Errorf("%w: make this user the database's owner", failure)
	}
	return err
}
