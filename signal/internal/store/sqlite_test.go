package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func openIn(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir)
	testenv.Check(t, err)
	t.Cleanup(func() { testenv.Check(t, s.Close()) })
	return s
}

func account(name string) *Account {
	key := []byte("key of " + name)
	return &Account{Name: name, Key: name, Verifier: Verifier{Salt: key, Iterations: 1, StoredKey: key, ServerKey: key}}
}

func TestFolderMayHaveAnyName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a b?c#d%20e", "données")
	testenv.Check(t, openIn(t, dir).AddAccount(account("ann")))
	_, err := openIn(t, dir).Account("ann")
	testenv.Check(t, err)
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(filepath.Dir(dir)), "*", "*", File+"*"))
	for _, file := range files {
		if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", file, info.Mode())
		}
	}
	if len(files) != 3 {
		t.Errorf("found %q; want the database and its two journal files", files)
	}
}

func TestUnusableDatabaseIsLeftAlone(t *testing.T) {
	altered := func(statement string) func(*testing.T, string) {
		return func(t *testing.T, dir string) {
			s := openIn(t, dir)
			testenv.Check(t, errors.Join(s.writing().exec(statement), s.Close()))
		}
	}
	for want, prepare := range map[string]func(*testing.T, string){
		"newer Hindsight":   altered("PRAGMA user_version = 99"),
		"another program's": altered("PRAGMA application_id = 7"),
		"restore a backup": func(t *testing.T, dir string) {
			testenv.Check(t, os.WriteFile(filepath.Join(dir, File), bytes.Repeat([]byte("not a database "), 500), 0o600))
		},
	} {
		t.Run(want, func(t *testing.T) {
			dir := t.TempDir()
			prepare(t, dir)
			before, _ := os.ReadFile(filepath.Join(dir, File))
			if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), dir) {
				t.Errorf("got %v", err)
			}
			if after, _ := os.ReadFile(filepath.Join(dir, File)); !bytes.Equal(before, after) {
				t.Error("the file changed")
			}
		})
	}
}

func TestMigrationsApplyInOrderOrNotAtAll(t *testing.T) {
	dir := t.TempDir()
	s := openIn(t, dir)
	testenv.Check(t, errors.Join(s.AddAccount(account("ann")), s.Close()))
	steps := fstest.MapFS{}
	step := func(name, statement string) {
		steps[name] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement)}
	}
	names, _ := fs.Glob(stepsIn("sqlite"), "*")
	for _, name := range names {
		step(name, "this has run, and would fail if run again;")
	}
	const add = "ALTER TABLE accounts ADD wins INTEGER DEFAULT 7;\n"
	step("998_wins.sql", add+"UPDATE accounts SET typo = 1;")
	if _, err := openSQLite(filepath.Join(dir, File), steps); err == nil {
		t.Fatal("a broken migration passed")
	}
	testenv.Check(t, openIn(t, dir).Close()) // It is still of today's format.

	step("998_wins.sql", add)
	step("999_more.sql", "UPDATE accounts SET wins = wins + 1;")
	s, err := openSQLite(filepath.Join(dir, File), steps)
	testenv.Check(t, err)
	defer s.Close()
	var wins int
	if err := s.db.QueryRow("SELECT wins FROM accounts WHERE name = 'ann'").Scan(&wins); err != nil || wins != 8 {
		t.Errorf("wins = %d, %v", wins, err)
	}
}

func TestCommitsReachTheDriveOnMacOS(t *testing.T) {
	var full bool
	testenv.Check(t, openIn(t, t.TempDir()).db.QueryRow("PRAGMA fullfsync").Scan(&full))
	if !full {
		t.Error("fullfsync is off")
	}
}
