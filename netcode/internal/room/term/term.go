// Package term has the values that describe a room at one time: who is its admin, who
// has a seat, and what they are doing. It holds no state and sends nothing.
package term

import (
	"errors"
	"hash/crc32"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Mode is what the players do during a term.
type Mode uint8

// The modes.
const (
	Lobby Mode = iota
	Playing
	Paused
	Resyncing
)

func (m Mode) String() string { return [...]string{"lobby", "playing", "paused", "resyncing"}[m] }

// Term is a stretch of a room's life with one admin and one set of players. It is
// never changed once it has been shared.
type Term struct {
	proto.Stamp
	// Seats is by slot. It keeps its length and order throughout a match.
	Seats Seats `json:"seats"`
	// Former has the seats that the lobby has freed of members who may come back, for their wins.
	Former Seats `json:"former,omitempty"`
	Mode   Mode  `json:"mode"`
	// Match is nil in the lobby.
	Match  *Match `json:"match,omitempty"`
	Reason Reason `json:"reason,omitzero"`
	// Countdown delays the first frame after a pause.
	Countdown bool `json:"countdown,omitempty"`
	// Last is how the room's latest match has ended.
	Last *proto.Result `json:"last,omitempty"`
	// ComputerWins is the running score of the computer players, by their number less one.
	ComputerWins [proto.MaxSeats]int `json:"computerWins,omitzero"`
}

// MaxFormer bounds Term.Former.
const MaxFormer = 16

// Match is all that it takes to start a match, and its record of resyncs.
type Match struct {
	// Seed also tells matches apart.
	Seed uint64 `json:"seed"`
	// Data is the lobby's, as it was confirmed.
	Data []string `json:"data"`
	// Start is the checksum of the admin's world before frame 0.
	Start uint64 `json:"start"`
	// First is set if it takes newcomers, and has the seats that it started with. A computer's is vacant.
	First Seats `json:"first,omitempty"`
	// Solo is set if one person is enough to play it: with its computers, with newcomers, or to its certain end.
	Solo bool `json:"solo,omitempty"`

	// Resyncs counts them, and Strikes those that failed in a row. ResyncAt is the
	// frame of the latest.
	Resyncs  int        `json:"resyncs,omitempty"`
	Strikes  int        `json:"strikes,omitempty"`
	ResyncAt wire.Frame `json:"resyncAt,omitempty"`
	// Faults counts, by slot, the resyncs that a player's own damage has caused.
	Faults [proto.MaxSeats]int `json:"faults,omitzero"`
	// Pauses has, by slot, the frame from which a player has all their pauses again.
	Pauses [proto.MaxSeats]wire.Frame `json:"pauses,omitzero"`

	// Forfeits has the latest members who have conceded, or been put out for their faults. They
	// get no seat in this match again.
	Forfeits []proto.ID `json:"forfeits,omitempty"`
	// WentBack is set once it has gone on from the server's copy.
	WentBack bool `json:"wentBack,omitempty"`
	// Void is set once the match can't go on, through nobody's fault.
	Void bool `json:"void,omitempty"`
}

const maxForfeits = 64

// ForfeitedBy returns the match with one more of those.
func (m Match) ForfeitedBy(id proto.ID) *Match {
	m.Forfeits = append(slices.Clone(m.Forfeits[max(0, len(m.Forfeits)+1-maxForfeits):]), id)
	return &m
}

// HasForfeited reports whether there is a term, and a member has forfeited its match.
func (t *Term) HasForfeited(id proto.ID) bool {
	return t.InMatch() && slices.Contains(t.Match.Forfeits, id)
}

// SlotOf returns the slot in which a life is present, or -1.
func (t *Term) SlotOf(p proto.Peer) int {
	return slices.IndexFunc(t.Seats, func(s Seat) bool { return s.Peer == p })
}

// Includes reports whether a life plays in the term. A nil term includes nobody.
func (t *Term) Includes(p proto.Peer) bool { return t != nil && t.SlotOf(p) >= 0 }

// HasSeatFor reports whether a member has a slot, present or not. A nil term has none.
func (t *Term) HasSeatFor(id proto.ID) bool { return t != nil && t.Seats.Of(id) >= 0 }

// TooSlow reports whether a member's seat is kept for when they keep up again.
func (t *Term) TooSlow(id proto.ID) bool { return t.HasSeatFor(id) && t.Seats[t.Seats.Of(id)].Slow }

// InMatch reports whether there is a term, and it is part of a match.
func (t *Term) InMatch() bool { return t != nil && t.Match != nil }

// IsOfMatch reports whether there is a term, and it is part of the match with a seed.
func (t *Term) IsOfMatch(seed uint64) bool { return t.InMatch() && t.Match.Seed == seed }

// Players returns the lives that play in the term.
func (t *Term) Players() []proto.Peer {
	var lives []proto.Peer
	for _, s := range t.Seats {
		if s.Present() {
			lives = append(lives, s.Peer)
		}
	}
	return lives
}

// Present returns the own slots of the members who play.
func (t *Term) Present() (slots Slots) {
	for slot, s := range t.Seats {
		if s.Present() {
			slots.Add(slot)
		}
	}
	return slots
}

// Played returns those, and the slots of their companions, but for any who have just forfeited.
func (t *Term) Played() (slots Slots) {
	for slot := range t.Seats {
		if owner := t.Seats.Owner(slot); owner.Present() && !t.HasForfeited(owner.ID) {
			slots.Add(slot)
		}
	}
	return slots
}

// TooFew reports whether a match has one person left, and needs more.
func (t *Term) TooFew() bool {
	return t.Match != nil && !t.Match.Solo && len(t.Seats) > 1 && t.Played().Count() <= 1
}

// Forfeited reports whether it has, and none of the others can come back.
func (t *Term) Forfeited() bool {
	return t.TooFew() && !slices.ContainsFunc(t.Seats, func(s Seat) bool { return t.Awaits(s) })
}

// Awaits reports whether a seat's member is away, and may come back.
func (t *Term) Awaits(s Seat) bool { return s.Away() && !s.Gone && !t.HasForfeited(s.ID) }

// Running reports whether frames are simulated.
func (t *Term) Running() bool {
	return t.Mode == Playing && !t.Match.Void && !t.TooFew() && !t.Resigning()
}

// Resigning reports whether a player has forfeited, and has yet to be left out.
func (t *Term) Resigning() bool {
	return t.InMatch() && len(t.Match.Forfeits) > 0 && t.Present()&^t.Played() != 0
}

// Epoch marks the term's input packets, so that those of no other term are taken for them.
func (t *Term) Epoch() uint32 { return crc32.ChecksumIEEE(AppendStamp(nil, t.Stamp)) }

// Summary returns what the server is told of the term.
func (t *Term) Summary() *proto.Term {
	s := &proto.Term{Stamp: t.Stamp, Playing: t.Match != nil}
	for _, seat := range t.Seats {
		if seat.Present() || seat.Away() {
			s.Seats = append(s.Seats, seat.Peer)
		}
	}
	return s
}

// MatchID returns what the server knows the term's match by.
func (t *Term) MatchID() proto.MatchID {
	if t.Match == nil {
		return proto.MatchID{}
	}
	return proto.MatchID{Match: t.Round, Seed: uint32(t.Match.Seed)}
}

// ErrImpossible is the error for a term that no sound member makes.
var ErrImpossible = errors.New("it described an impossible term")

// WellFormed reports whether a term from a peer or the server is safe to use.
func (t *Term) WellFormed() bool {
	if t == nil || !t.Valid() || !t.Seats.wellFormed(t.DropIn()) || t.DropIn() && !t.Match.First.wellFormed(true) {
		return false
	}
	if t.Last != nil && !t.Last.Valid() || len(t.Former) > MaxFormer || slices.ContainsFunc(t.Former, func(s Seat) bool { return s.Local < 0 || s.Local >= proto.MaxSeats }) {
		return false
	}
	if t.Mode > Resyncing || t.InMatch() == (t.Mode == Lobby) || t.InMatch() && len(t.Match.Forfeits) > maxForfeits || !t.Reason.wellFormed() {
		return false
	}
	admin := t.Seats.Of(t.Admin)
	return admin >= 0 && t.Seats[admin].Present()
}

// AppendStamp appends a stamp as three uvarints.
func AppendStamp(buf []byte, s proto.Stamp) []byte {
	return wire.AppendCount(wire.AppendCount(wire.AppendCount(buf, s.Round), s.Number), s.Admin)
}

// TakeStamp takes what AppendStamp wrote.
func TakeStamp(r *wire.Reader) proto.Stamp {
	return proto.Stamp{Round: uint32(r.Count(proto.MaxStamp)), Number: uint32(r.Count(proto.MaxStamp)), Admin: proto.ID(r.Count(proto.MaxStamp))}
}
