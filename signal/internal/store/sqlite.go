package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// File is the name of the database in the data folder.
const File = "hindsight.db"

// applicationID marks a database as ours. It spells "HIND".
const applicationID = 0x48494e44

var sqliteDialect = dialect{
	name: goose.DialectSQLite3, now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)", timeout: 10 * time.Second, explain: explainSQLite,
}

// Open opens the SQLite database in a folder, and creates or upgrades it as needed.
// With no folder the database is in memory.
func Open(dir string) (*Store, error) {
	if dir == "" {
		return openSQLite(":memory:", stepsIn("sqlite"))
	}
	path, err := create(dir)
	if err != nil {
		return nil, unusableFolder(err)
	}
	// Windows paths need a slash before the drive.
	s, err := openSQLite("file:"+(&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).EscapedPath(), stepsIn("sqlite"))
	if err != nil {
		return nil, fmt.Errorf("can't open %s: %w", path, err)
	}
	return s, nil
}

func unusableFolder(err error) error {
	return fmt.Errorf("can't use the data folder: %w; name one that this user can write to", err)
}

// ErrInUse is the error for a data folder that a server runs on.
var ErrInUse = errors.New("a server is running on the data folder")

// Lock keeps any other server out of a data folder, until unlock is called or the process ends.
func Lock(dir string) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, unusableFolder(err)
	}
	lock := flock.New(filepath.Join(dir, "hindsight.lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, unusableFolder(err)
	case !locked:
		return nil, fmt.Errorf("%w %s", ErrInUse, dir)
	}
	return lock.Unlock, nil
}

// create makes the file first, so that it and its journal are private.
func create(dir string) (path string, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if path, err = filepath.Abs(filepath.Join(dir, File)); err != nil {
		return "", err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return path, nil // Opening and closing it would drop this process's locks on it.
	}
	if err != nil {
		return "", err
	}
	return path, f.Close()
}

func openSQLite(name string, steps fs.FS) (*Store, error) {
	// On macOS only fullfsync makes the drive itself write. Elsewhere it does nothing.
	const options = "?_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=foreign_keys(1)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)&_pragma=secure_delete(1)"
	db, err := sql.Open("sqlite", name+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // SQLite has one writer, and a database in memory is one connection's.
	reads := db
	if name != ":memory:" {
		reads, _ = sql.Open("sqlite", name+options) // It has just worked.
		reads.SetMaxOpenConns(2)
	}
	s := newStore(sqliteDialect, db, reads, reads)
	if err = s.checkFormat(steps); err == nil {
		err = s.migrate(steps)
	}
	if err == nil {
		err = s.writing().exec("PRAGMA journal_mode = WAL")
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// checkFormat keeps goose from writing to a file that is not for this version.
func (s *Store) checkFormat(steps fs.FS) error {
	names, _ := fs.Glob(steps, "*.sql") // The pattern is valid.
	var application, version, tables int64
	err := s.writing().row(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema WHERE name NOT IN ('hindsight_format', 'sqlite_sequence'))
		FROM pragma_application_id, pragma_user_version`).Scan(&application, &version, &tables)
	switch {
	case err != nil:
		return err
	case application != applicationID && (tables > 0 || version != 0):
		return errors.New("it is another program's database: use another data folder")
	case version > int64(len(names)):
		return newerFormat(version, int64(len(names)))
	}
	return nil
}

// Backup writes a consistent copy of an SQLite database to a new file, even while a server runs.
func (s *Store) Backup(path string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := s.db.ExecContext(context.Background(), "VACUUM INTO $1", path); err != nil {
		return errors.Join(s.failure(err), os.Remove(path))
	}
	return f.Sync()
}

func explainSQLite(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	switch code := failure.Code(); {
	case code == sqlite3.SQLITE_CONSTRAINT_UNIQUE:
		return ErrTaken
	case code == sqlite3.SQLITE_FULL:
		return ErrFull
	case code&0xff == sqlite3.SQLITE_BUSY:
		return fmt.Errorf("%w: another process holds the database's write lock", err)
	case code&0xff == sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%w: check that the disk has space and works", err)
	case code&0xff == sqlite3.SQLITE_NOTADB, code&0xff == sqlite3.SQLITE_CORRUPT:
		return fmt.Errorf("%w: restore a backup, or move the file away to start afresh", err)
	case code&0xff == sqlite3.SQLITE_READONLY, code&0xff == sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%w: let this user write to the file and its folder", err)
	}
	return err
}
