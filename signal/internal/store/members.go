package store

import (
	"crypto/rand"
	"errors"
	"time"
)

// Members is the part of a Store that has the accounts of a site's members. No password leads to one.
type Members struct{ database *database }

// memberKey starts with a space, as no name does.
func memberKey(subject string) string { return " " + subject }

// Of returns the account of a subject.
func (s Members) Of(subject string) (Account, error) {
	return scanAccount(s.database.reading().row(selectAccounts+"WHERE name_key = $1", memberKey(subject)))
}

// Named returns those whose name has a key.
func (s Members) Named(key string) ([]Account, error) {
	return list(s.database.reading(), scanAccount, selectAccounts+"WHERE shown_key = $1 AND shown_key <> '' ORDER BY id LIMIT 2", key)
}

// Admit returns the account of a subject, which it makes or renames if need be.
func (s Members) Admit(now time.Time, subject, name, key string) (Account, error) {
	if a, err := s.Of(subject); !errors.Is(err, ErrNotFound) && (err != nil || a.Name == name) {
		return a, err
	}
	return scanAccount(s.database.writing().row(`INSERT INTO accounts (name, name_key, salt, iterations, stored_key, server_key, operator, created, subject, shown_key)
		VALUES ($1, $2, $3, 0, $3, $3, FALSE, $4, $5, $6) ON CONFLICT (name_key) DO UPDATE SET name = $1, shown_key = $6 RETURNING `+accountColumns,
		name, memberKey(subject), []byte(rand.Text()), now.Unix(), subject, key))
}
