package store

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"time"
)

// sessionsPerAccount bounds the devices that stay logged in. The oldest goes first.
const sessionsPerAccount = 32

// Account is a registered player.
type Account struct {
	ID int64
	// Key is the same for all spellings of Name.
	Name, Key string
	Verifier
	Operator bool
	Created  time.Time
	// Subject is set for a site's member, whose Key is made from it.
	Subject string
}

// Verifier checks a SCRAM login, and cannot make one.
type Verifier struct {
	Salt                 []byte
	Iterations           int
	StoredKey, ServerKey []byte
}

const (
	accountColumns = "id, name, name_key, salt, iterations, stored_key, server_key, operator, created, subject"
	selectAccounts = "SELECT " + accountColumns + " FROM accounts "
)

func scanAccount(r row) (a Account, err error) {
	var created int64
	err = r.Scan(&a.ID, &a.Name, &a.Key, &a.Salt, &a.Iterations, &a.StoredKey, &a.ServerKey, &a.Operator, &created, &a.Subject)
	a.Created = time.Unix(created, 0)
	return a, err
}

// Account looks an account up by its key.
func (s *Store) Account(key string) (Account, error) {
	return scanAccount(s.reading().row(selectAccounts+"WHERE name_key = $1", key))
}

// Accounts returns every account, by name.
func (s *Store) Accounts() ([]Account, error) {
	return list(s.reading(), scanAccount, selectAccounts+"ORDER BY name_key")
}

// AddAccount stores an account and sets its ID.
func (s *Store) AddAccount(a *Account) error {
	return s.writing().row(`INSERT INTO accounts (name, name_key, salt, iterations, stored_key, server_key, operator, created)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
		a.Name, a.Key, a.Salt, a.Iterations, a.StoredKey, a.ServerKey, a.Operator, a.Created.Unix()).Scan(&a.ID)
}

// withPassword runs a transaction on an account, which it locks. It fails with ErrNotFound if the
// password has changed since a was read.
func (s *Store) withPassword(a Account, do func(handle) error) error {
	return s.transact(func(tx handle) error {
		if err := tx.change("UPDATE accounts SET created = created WHERE id = $1 AND stored_key = $2", a.ID, a.StoredKey); err != nil {
			return err
		}
		return do(tx)
	})
}

// SetVerifier changes an account's password and ends its sessions. It fails with
// ErrNotFound if the password has changed since a was read.
func (s *Store) SetVerifier(a Account, v Verifier) error {
	return s.withPassword(a, func(tx handle) error {
		return cmp.Or(
			tx.exec("UPDATE accounts SET salt = $2, iterations = $3, stored_key = $4, server_key = $5 WHERE id = $1", a.ID, v.Salt, v.Iterations, v.StoredKey, v.ServerKey),
			tx.exec("DELETE FROM sessions WHERE account = $1", a.ID),
			s.revoke(tx, a.ID))
	})
}

// SetOperator gives or takes the status of operator.
func (s *Store) SetOperator(a Account, operator bool) error {
	return s.writing().change("UPDATE accounts SET operator = $1 WHERE id = $2", operator, a.ID)
}

// RemoveAccount deletes an account, its sessions, and its name in results and replays. It
// fails like SetVerifier. It goes through a long history in steps, so that nobody waits for it.
func (s *Store) RemoveAccount(a Account) (err error) {
	for more := true; more && err == nil; {
		err = s.withPassword(a, func(tx handle) (err error) {
			if more, err = forgetInResults(tx, a.ID); more || err != nil {
				return err
			}
			if more, err = forgetInReplays(tx, a.ID); more || err != nil {
				return err
			}
			return cmp.Or(tx.exec("DELETE FROM accounts WHERE id = $1", a.ID), s.revoke(tx, a.ID))
		})
	}
	return err
}

// AddSession lets a token log an account in until it expires. It fails like
// SetVerifier.
func (s *Store) AddSession(a Account, token string, expires time.Time) error {
	return s.withPassword(a, func(tx handle) error {
		return cmp.Or(
			tx.exec("INSERT INTO sessions (token_hash, account, expires) VALUES ($1, $2, $3)", hash(token), a.ID, expires.Unix()),
			tx.exec(`DELETE FROM sessions WHERE account = $1 AND id NOT IN
				(SELECT id FROM sessions WHERE account = $1 ORDER BY id DESC LIMIT $2)`, a.ID, sessionsPerAccount))
	})
}

// Session returns the account that a token logs in.
func (s *Store) Session(token string, now time.Time) (Account, error) {
	return scanAccount(s.reading().row(selectAccounts+
		"WHERE id = (SELECT account FROM sessions WHERE token_hash = $1 AND expires > $2)", hash(token), now.Unix()))
}

// RemoveSession revokes a token.
func (s *Store) RemoveSession(token string) error {
	return s.transact(func(tx handle) error {
		account, err := single[int64](tx.row("DELETE FROM sessions WHERE token_hash = $1 RETURNING account", hash(token)))
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		return cmp.Or(err, s.revoke(tx, account))
	})
}

// revoke tells servers in other processes to look at an account's logins.
func (s *Store) revoke(tx handle, account int64) error {
	const kept = 24 * time.Hour
	return cmp.Or(
		tx.exec("DELETE FROM revocations WHERE at_ms < {now} - $1", kept.Milliseconds()),
		tx.exec("INSERT INTO revocations VALUES ($1, $2, {now})", account, s.origin))
}

// RevokedElsewhere returns the accounts whose logins another Store may lately have ended, or banned.
func (s *Store) RevokedElsewhere(within time.Duration) ([]int64, error) {
	return list(s.reading(), single[int64], "SELECT DISTINCT account FROM revocations WHERE at_ms > {now} - $1 AND origin <> $2", within.Milliseconds(), s.origin)
}

func hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
