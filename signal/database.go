package signal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/signalling/scram"
	"github.com/hindsight-netplay/hindsight/signal/internal/auth"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Database is the host's access to a server's database. It is safe for
// concurrent use, and while a server runs.
type Database struct {
	store *store.Store
	dir   string // or "" for PostgreSQL
}

// Account is a registered player.
type Account struct {
	// ID is never that of another account, even one of the same name.
	ID       int64
	Name     string
	Operator bool
	Created  time.Time
	// Subject is set for a site's member. Where a method takes a name, it also takes that.
	Subject string
}

// OpenDatabase opens the one that a server has made in a [Config.DataDir]. Given the URL of a
// [Config.Database] it opens that, and makes its tables if need be.
func OpenDatabase(where string) (_ *Database, err error) {
	d := new(Database)
	if strings.Contains(where, "://") {
		d.store, err = store.OpenPostgres(where)
	} else if _, err = os.Stat(filepath.Join(where, store.File)); err != nil {
		err = fmt.Errorf("no database: %w; name the server's data folder, and start the server once first", err)
	} else {
		d.dir = filepath.Clean(where)
		d.store, err = store.Open(d.dir)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// CopyTo copies all of a data folder's database into an unused one of PostgreSQL, or on an
// error nothing. No server may be running on either. progress is told how many rows of a table are done.
func (d *Database) CopyTo(ctx context.Context, target *Database, progress func(table string, rows int)) error {
	if d.dir == "" || target.dir != "" {
		return errors.New("a copy goes from a data folder to PostgreSQL")
	}
	unlock, err := store.Lock(d.dir)
	if err != nil {
		return fmt.Errorf("%w: stop it first, or the copy would miss its changes", err)
	}
	return errors.Join(d.store.CopyTo(ctx, target.store, progress), unlock())
}

// Close closes the database.
func (d *Database) Close() error { return d.store.Close() }

// Backup writes a consistent copy to a file that does not exist yet. To restore
// it, stop the server and put it in place of hindsight.db and any journal files.
func (d *Database) Backup(file string) error {
	if d.dir == "" {
		return errors.New("PostgreSQL has its own tool for that: use pg_dump")
	}
	return d.store.Backup(file)
}

// Accounts returns every account, by name.
func (d *Database) Accounts() ([]Account, error) {
	stored, err := d.store.Accounts()
	accounts := make([]Account, len(stored))
	for i, a := range stored {
		accounts[i] = Account{ID: a.ID, Name: a.Name, Operator: a.Operator, Created: a.Created, Subject: a.Subject}
	}
	return accounts, err
}

// AddAccount makes an account, whatever the server's policy on registration, and lifts any ban on its name.
func (d *Database) AddAccount(name, password string) error {
	parsed, refusal := auth.ParseName(name)
	if refusal != nil {
		return refusal
	}
	verifier, err := verifierFor(password)
	if err != nil {
		return err
	}
	account := store.Account{Name: parsed.Display, Key: parsed.Key, Verifier: verifier, Created: time.Now()}
	err = d.store.AddAccount(&account)
	if errors.Is(err, store.ErrTaken) {
		return fmt.Errorf("the name %q is taken: choose another", name)
	}
	if err != nil {
		return err
	}
	return d.store.RemoveBan(account.BanSubject())
}

// RemoveAccount deletes an account, and any ban on it. A running server disconnects its players
// within about a second.
func (d *Database) RemoveAccount(name string) error {
	return d.with(name, func(a store.Account) error {
		if err := d.store.RemoveAccount(a); err != nil {
			return err
		}
		return d.store.RemoveBan(a.BanSubject())
	})
}

// SetOperator gives or takes the status of operator.
func (d *Database) SetOperator(name string, operator bool) error {
	return d.with(name, func(a store.Account) error { return d.store.SetOperator(a, operator) })
}

// SetPassword replaces an account's password, and revokes its tokens. A running
// server disconnects its players within about a second.
func (d *Database) SetPassword(name, password string) error {
	return d.with(name, func(a store.Account) error {
		verifier, err := verifierFor(password)
		if a.Subject != "" {
			err = fmt.Errorf("%q is a site's member, and has no password here", name)
		}
		if err != nil {
			return err
		}
		return d.store.SetVerifier(a, verifier)
	})
}

func (d *Database) with(name string, do func(store.Account) error) error {
	parsed, _ := auth.ParseName(name) // A bad name has the empty key, which no account has.
	account, err := d.store.Account(parsed.Key)
	if errors.Is(err, store.ErrNotFound) {
		account, err = d.member(name)
	}
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("no account is named %q: check the name against the list", name)
	}
	if err != nil {
		return err
	}
	return do(account)
}

// member finds one by their subject, or else by their name.
func (d *Database) member(text string) (store.Account, error) {
	account, err := d.store.Members.Of(text)
	if !errors.Is(err, store.ErrNotFound) {
		return account, err
	}
	switch named, namedErr := d.store.Members.Named(auth.SiteName(text).Key); {
	case len(named) == 1:
		return named[0], nil
	case len(named) > 1:
		return account, fmt.Errorf("several members are named %q: give the subject instead", text)
	default:
		return account, cmp.Or(namedErr, err)
	}
}

func verifierFor(password string) (store.Verifier, error) {
	if utf8.RuneCountInString(password) < proto.MinPasswordLength {
		return store.Verifier{}, fmt.Errorf("that password is too short: choose one of at least %d characters", proto.MinPasswordLength)
	}
	salt := auth.Salt()
	keys, err := scram.Derive(context.Background(), password, salt, auth.Iterations)
	return store.Verifier{Salt: salt, Iterations: auth.Iterations, StoredKey: keys.Stored, ServerKey: keys.Server}, err
}
