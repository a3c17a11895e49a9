package store

import (
	"cmp"
	"time"
)

// Ban keeps an account or an address out.
type Ban struct {
	Subject string `json:"subject"`
	// Name is that of the player who was banned.
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
}

// BanSubject returns the subject of a ban on the account. It is on the name, and so outlasts the account.
func (a Account) BanSubject() string { return "account " + a.Key }

// AddBan stores a ban, unless its subject has one. account is its ID, or 0 for an address.
func (s *Store) AddBan(b Ban, account int64) error {
	return s.transact(func(tx handle) error {
		return cmp.Or(tx.exec("INSERT INTO bans VALUES ($1, $2, $3) ON CONFLICT DO NOTHING", b.Subject, b.Name, b.Created.Unix()), s.revoke(tx, account))
	})
}

// RemoveBan lifts a ban, if there is one.
func (s *Store) RemoveBan(subject string) error {
	return s.writing().exec("DELETE FROM bans WHERE subject = $1", subject)
}

// Banned reports whether a subject has a ban.
func (s *Store) Banned(subject string) (banned bool, err error) {
	err = s.reading().row("SELECT EXISTS (SELECT 1 FROM bans WHERE subject = $1)", subject).Scan(&banned)
	return banned, err
}

// Bans returns every ban, newest first.
func (s *Store) Bans() ([]Ban, error) {
	return list(s.reading(), func(r row) (b Ban, err error) {
		var created int64
		err = r.Scan(&b.Subject, &b.Name, &created)
		b.Created = time.Unix(created, 0)
		return b, err
	}, "SELECT subject, name, created FROM bans ORDER BY created DESC, subject")
}
