package store

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"
)

// Only the latest are kept.
const maxMutes, maxComplaints = 200_000, 500

// Manners is the part of a Store that has who has muted or reported whom.
type Manners struct{ database *database }

// Mute records that one person has muted another, or no longer. Each goes by up to two names.
func (s Manners) Mute(person, muted []string, on bool) (err error) {
	db, statement := s.database.writing(), "DELETE FROM mutes WHERE person = $1 AND muted = $2"
	if on {
		statement = "INSERT INTO mutes VALUES ($1, $2, {now}) ON CONFLICT DO NOTHING"
	}
	for _, one := range person {
		for _, other := range muted {
			err = cmp.Or(err, db.exec(statement, one, other))
		}
	}
	return cmp.Or(err, keepLatest(db, "mutes", maxMutes))
}

func keepLatest(db handle, table string, most int) error {
	return db.exec("DELETE FROM "+table+" WHERE at_ms <= (SELECT at_ms FROM "+table+" ORDER BY at_ms DESC LIMIT 1 OFFSET $1)", most)
}

// Avoided returns the names of those whom a person has muted, and of those who have muted them.
func (s Manners) Avoided(person []string) (names []string, err error) {
	pairs, err := s.Mutes(person)
	for _, pair := range pairs {
		if slices.Contains(person, pair[0]) {
			names = append(names, pair[1])
		} else {
			names = append(names, pair[0])
		}
	}
	return names, err
}

// Mutes returns the latest that a person has any part in: who has muted, and whom.
func (s Manners) Mutes(person []string) ([][2]string, error) {
	const most = 1000
	if len(person) == 0 {
		return nil, nil
	}
	scan := func(r row) (pair [2]string, err error) {
		err = r.Scan(&pair[0], &pair[1])
		return pair, err
	}
	return list(s.database.reading(), scan, `SELECT person, muted FROM (SELECT person, muted, at_ms FROM mutes WHERE person IN ($1, $2)
		UNION ALL SELECT person, muted, at_ms FROM mutes WHERE muted IN ($1, $2)) AS parted ORDER BY at_ms DESC LIMIT $3`, person[0], person[len(person)-1], most)
}

// Complaint is a player's report of another.
type Complaint struct {
	// ID is the same for a later one between the two in that room, which replaces it.
	ID      string    `json:"id"`
	Created time.Time `json:"created"`
	Game    string    `json:"game"`
	By      string    `json:"by"`
	// Name is that of the accused, Subject what a ban on them would be on, and Account theirs or 0.
	Name    string       `json:"name"`
	Subject string       `json:"subject"`
	Account int64        `json:"account"`
	Lines   []QuotedLine `json:"lines"`
}

// QuotedLine is one that the accused is said to have written. Confirmed is set if the server has seen it too.
type QuotedLine struct {
	Text      string `json:"text"`
	Confirmed bool   `json:"confirmed"`
}

// Complain stores one. accuser is an account, or 0.
func (s Manners) Complain(c Complaint, accuser int64) error {
	db := s.database.writing()
	return cmp.Or(db.exec(`INSERT INTO complaints VALUES ($1, (SELECT id FROM accounts WHERE id = $2), (SELECT id FROM accounts WHERE id = $3), {now}, $4)
		ON CONFLICT (id) DO UPDATE SET at_ms = excluded.at_ms, complaint = excluded.complaint`, c.ID, accuser, c.Account, encode(c)), keepLatest(db, "complaints", maxComplaints))
}

func scanComplaint(r row) (c Complaint, err error) {
	text, err := single[[]byte](r)
	err = cmp.Or(err, json.Unmarshal(text, &c))
	return c, err
}

// Complaints returns all, the latest first.
func (s Manners) Complaints() ([]Complaint, error) {
	return list(s.database.reading(), scanComplaint, "SELECT complaint FROM complaints ORDER BY at_ms DESC, id")
}

// Settle removes one, and returns it.
func (s Manners) Settle(id string) (Complaint, error) {
	return scanComplaint(s.database.writing().row("DELETE FROM complaints WHERE id = $1 RETURNING complaint", id))
}
