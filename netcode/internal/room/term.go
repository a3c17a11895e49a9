package room

import (
	"errors"
	"hash/crc32"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// mode is what the players do during a term.
type mode uint8

const (
	inLobby mode = iota
	playing
	paused
	resyncing
)

// term is a stretch of a room's life with one admin and one set of players. It is
// never changed once it has been shared.
type term struct {
	proto.Stamp
	// Seats is by slot. It keeps its length and order throughout a match.
	Seats []seat `json:"seats"`
	Mode  mode   `json:"mode"`
	// Match is nil in the lobby.
	Match *matchInfo `json:"match,omitempty"`
	// Reason says why the mode is what it is, as a sentence.
	Reason string `json:"reason,omitempty"`
	// Countdown delays the first frame after a pause.
	Countdown bool        `json:"countdown,omitempty"`
	Outcome   *ui.Outcome `json:"outcome,omitempty"`
	// ComputerWins is the running score of the computer players, who have no seat here.
	ComputerWins [proto.MaxSeats]int `json:"computerWins,omitzero"`
}

// seat is a person's place. Its Life is 0 while they are away.
type seat struct {
	proto.Peer
	Name    string `json:"name"`
	Account bool   `json:"account,omitempty"`
	Wins    int    `json:"wins,omitempty"`
}

func (s seat) present() bool { return s.Life != 0 }

// matchInfo is all that it takes to start a match, and its record of resyncs.
type matchInfo struct {
	// Seed also tells matches apart.
	Seed uint64 `json:"seed"`
	// Data is the lobby's, as it was confirmed.
	Data []string `json:"data"`

	// Resyncs counts them, and Strikes those that failed in a row. ResyncAt is the
	// frame of the latest.
	Resyncs  int        `json:"resyncs,omitempty"`
	Strikes  int        `json:"strikes,omitempty"`
	ResyncAt wire.Frame `json:"resyncAt,omitempty"`
}

// slotOf returns the slot in which a life is present, or -1.
func (t *term) slotOf(p proto.Peer) int {
	return slices.IndexFunc(t.Seats, func(s seat) bool { return s.Peer == p })
}

// slotOfID returns the slot that belongs to a member, present or not, or -1.
func (t *term) slotOfID(id proto.ID) int {
	return slices.IndexFunc(t.Seats, func(s seat) bool { return s.ID == id })
}

// present returns the lives that play in the term.
func (t *term) present() []proto.Peer {
	var lives []proto.Peer
	for _, s := range t.Seats {
		if s.present() {
			lives = append(lives, s.Peer)
		}
	}
	return lives
}

// presence returns a bit for each slot that is present.
func (t *term) presence() (slots uint8) {
	for slot, s := range t.Seats {
		if s.present() {
			slots |= 1 << slot
		}
	}
	return slots
}

// lonely reports whether all but one of a match's people are away.
func (t *term) lonely() bool {
	slots := t.presence()
	return t.Match != nil && len(t.Seats) > 1 && slots&(slots-1) == 0
}

// running reports whether frames are simulated.
func (t *term) running() bool { return t.Mode == playing && !t.lonely() }

// epoch marks the term's input packets.
func (t *term) epoch() uint32 { return crc32.ChecksumIEEE(appendStamp(nil, t.Stamp)) }

func (t *term) summary() *proto.Term {
	s := &proto.Term{Stamp: t.Stamp, Playing: t.Match != nil}
	for _, seat := range t.Seats {
		s.Seats = append(s.Seats, seat.Peer)
	}
	return s
}

var errBadTerm = errors.New("it described an impossible term")

// checkTerm guards against a term from a peer or the server.
func (c *core) checkTerm(t *term) error {
	if t == nil || len(t.Seats) > c.game.maxPlayers || t.Mode > resyncing || (t.Match == nil) != (t.Mode == inLobby) || !t.Valid() {
		return errBadTerm
	}
	for slot, s := range t.Seats {
		if s.ID == 0 || s.ID > proto.MaxStamp || t.slotOfID(s.ID) != slot {
			return errBadTerm
		}
	}
	if admin := t.slotOfID(t.Admin); admin < 0 || !t.Seats[admin].present() {
		return errBadTerm
	}
	if t.Match != nil && !c.game.validData(t.Match.Data, len(t.Seats)) {
		return errBadTerm
	}
	// A match is played by the same people, on the same data, to its end.
	if m := c.match; t.Match != nil && m != nil && m.seed == t.Match.Seed && !slices.Equal(m.data, t.Match.Data) {
		return errBadTerm
	}
	return nil
}

func appendStamp(buf []byte, s proto.Stamp) []byte {
	return wire.AppendCount(wire.AppendCount(wire.AppendCount(buf, s.Round), s.Number), s.Admin)
}

func takeStamp(r *wire.Reader) proto.Stamp {
	return proto.Stamp{Round: uint32(r.Count(proto.MaxStamp)), Number: uint32(r.Count(proto.MaxStamp)), Admin: proto.ID(r.Count(proto.MaxStamp))}
}
