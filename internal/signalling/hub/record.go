package hub

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Record is what must be stored for a room and its seats to outlive the server.
// Its JSON form is part of the database's format. It holds nothing that would
// let a reader take a seat.
type Record struct {
	Game     string         `json:"game"`
	Reserved string         `json:"reserved,omitempty"`
	Quick    bool           `json:"quick"`
	Needs    int            `json:"needs,omitempty"`
	Public   bool           `json:"public,omitempty"`
	Listed   string         `json:"listed,omitempty"`
	Mixed    bool           `json:"mixed,omitempty"`
	LastID   proto.ID       `json:"lastId"`
	Locked   bool           `json:"locked"`
	Kicked   []string       `json:"kicked"`
	Term     proto.Term     `json:"term"`
	Members  []MemberRecord `json:"members"`
	// Copy is nil if the stored one is to stay.
	Copy *Copy `json:"-"`
}

// MemberRecord is one member of a Record.
type MemberRecord struct {
	proto.Member
	TokenHash string   `json:"tokenHash"`
	Marks     []string `json:"marks,omitempty"`
	Alias     string   `json:"alias,omitempty"`
}

// Changed reports whether the room has changed since the last call of Record.
func (r *Room) Changed() bool { return r.unsaved }

// Record returns the room's lasting state.
func (r *Room) Record() Record {
	r.unsaved = false
	rec := Record{
		Game: r.game, Reserved: r.reserved, Quick: r.strangers.quick, Needs: r.strangers.needs, Public: r.strangers.public(), Listed: r.strangers.listed, Mixed: r.strangers.mixed,
		LastID: r.lastID, Locked: r.locked, Kicked: slices.Clone(r.kicked), Term: r.arbiter.term, Copy: r.archive.takeCopy(),
	}
	for _, m := range r.members {
		rec.Members = append(rec.Members, MemberRecord{Member: m.Member, TokenHash: m.tokenHash, Marks: m.marks, Alias: m.alias})
	}
	return rec
}

// Restore rebuilds a room from its record, with every member offline.
func Restore(now time.Duration, code string, rec Record, sockets Sockets) *Room {
	r := New(code, rec.Game, sockets)
	r.strangers = strangers{quick: rec.Quick, needs: rec.Needs, listed: rec.Listed, mixed: rec.Mixed}
	r.strangers.setPublic(rec.Public)
	r.reserved, r.lastID, r.locked, r.kicked, r.arbiter.term = rec.Reserved, rec.LastID, rec.Locked, rec.Kicked, rec.Term
	for _, saved := range rec.Members {
		saved.Online = false
		r.members = append(r.members, &member{Member: saved.Member, tokenHash: saved.TokenHash, marks: saved.Marks, alias: saved.Alias, offlineSince: now})
	}
	if rec.Copy != nil {
		r.archive.restore(rec.Copy)
	}
	r.archive.follow(&rec.Term)
	return r
}
