package evidence

import (
	"bytes"
	"crypto/ed25519"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// A voucher is checked against one of the last marksKept digests.
	marksKept = 8
	// Once states have differed, so many of each machine's vouchers are kept besides its latest. Two
	// players then hold some for the same frame.
	keptInTrouble = 3
)

// Ledger is one member's vouchers of one match. It follows the confirmed rows, signs for the member's
// own, and keeps the others' latest word that fits them.
type Ledger struct {
	Match   Match
	Machine *rollback.Machine
	Self    proto.ID
	Key     ed25519.PrivateKey

	// stints has those of the current term from current on, which have been followed up to at.
	stints  []*stint
	current int
	at      wire.Frame
	// whole follows every row from the first, until this member misses any or loads another's world.
	whole    *stint
	troubled bool
}

type stint struct {
	Stint
	chain *Chain
	marks []mark
	// pending has the vouchers that have yet to be checked. kept ends with the latest that has been, after
	// fixed that stay.
	pending, kept []Voucher
	fixed         int
}

type mark struct {
	to     wire.Frame
	digest [digestBytes]byte
}

func (s *stint) mark(to wire.Frame) {
	s.marks = append(slices.Delete(s.marks, 0, max(0, len(s.marks)+1-marksKept)), mark{to, [digestBytes]byte(s.chain.Digest())})
}

func (s *stint) keep(v Voucher, troubled bool) {
	if troubled && s.fixed < keptInTrouble {
		s.fixed = len(s.kept)
	}
	s.kept = append(s.kept[:s.fixed], v)
}

// Begin starts a term with the stints of its machines. It comes after Close.
func (l *Ledger) Begin(from wire.Frame, stints []Stint) {
	if from == 0 && len(l.stints) == 0 {
		l.whole = &stint{chain: NewChain(AllSlots)}
	} else if from != l.at {
		l.whole = nil
	}
	old := slices.DeleteFunc(slices.Clone(l.stints[:l.current]), func(s *stint) bool { return len(s.kept) == 0 })
	l.stints = append(old, l.stints[l.current:]...)
	l.current, l.at = len(l.stints), from
	for _, s := range stints {
		l.stints = append(l.stints, &stint{Stint: s, chain: NewChain(s.Slots)})
	}
}

// Borrow notes that this member's world has come from another's.
func (l *Ledger) Borrow() { l.whole = nil }

// Trouble notes that the players' worlds have differed.
func (l *Ledger) Trouble() { l.troubled = true }

// Troubled reports whether they have.
func (l *Ledger) Troubled() bool { return l.troubled }

// Follow takes the rows up to the last whole Interval before a frame, and reports whether there were any.
func (l *Ledger) Follow(in *rollback.Inputs, confirmed wire.Frame) bool {
	end := confirmed - confirmed%Interval(l.Machine.TickRate)
	return end > l.at && l.follow(in, end)
}

// Close takes them all the way to a frame, as a term or the match ends.
func (l *Ledger) Close(in *rollback.Inputs, end wire.Frame) bool {
	return end > l.at && l.follow(in, end)
}

func (l *Ledger) follow(in *rollback.Inputs, end wire.Frame) bool {
	if l.at < in.Oldest() {
		l.current, l.whole = len(l.stints), nil
	}
	if l.current == len(l.stints) {
		return false
	}
	open := append(make([]*stint, 0, proto.MaxSeats+1), l.stints[l.current:]...)
	if l.whole != nil {
		open = append(open, l.whole)
	}
	for interval := Interval(l.Machine.TickRate); l.at < end; {
		row := in.At(l.at)
		l.at++
		for _, s := range open {
			if s.chain.Add(l.Machine, row); l.at%interval == 0 || l.at == end {
				s.mark(l.at)
			}
		}
	}
	return true
}

// Vouch signs for this member's input so far, or returns nil if it has nothing new to say. agreed returns the
// checksum that all players have for a frame, or 0.
func (l *Ledger) Vouch(agreed func(wire.Frame) uint64) *Voucher {
	s := l.find(func(s *stint) bool { return s.By == l.Self }, l.current)
	if s == nil || len(s.marks) == 0 || len(s.kept) > 0 && s.kept[len(s.kept)-1].To >= l.at {
		return nil
	}
	v := Voucher{Stint: s.Stint, To: l.at, Inputs: slices.Clone(s.marks[len(s.marks)-1].digest[:])}
	if l.troubled && l.whole != nil && len(l.stints)-l.current > 1 {
		for _, m := range l.whole.marks {
			if sum := agreed(m.to); sum != 0 {
				v.State = &State{m.to, m.digest[:], sum}
			}
		}
	}
	l.Match.Sign(&v, l.Key)
	s.keep(v, false)
	return &v
}

// find returns the latest stint that matches, from an index on.
func (l *Ledger) find(matches func(*stint) bool, first int) *stint {
	for _, s := range slices.Backward(l.stints[max(first, 0):]) {
		if matches(s) {
			return s
		}
	}
	return nil
}

// recent is the index from which stints may still get vouchers.
func (l *Ledger) recent() int { return max(0, l.current-proto.MaxSeats) }

// Receive takes another machine's voucher, of this term or the last.
func (l *Ledger) Receive(by proto.ID, term proto.Stamp, v Voucher) {
	s := l.find(func(s *stint) bool { return s.By == by && s.Term == term }, l.recent())
	if s != nil && (len(s.kept) == 0 || v.To > s.kept[len(s.kept)-1].To) {
		v.Stint = s.Stint
		s.pending = append(s.pending[max(0, len(s.pending)+1-marksKept):], v)
	}
}

// Check keeps those that fit this member's rows, and are signed. Without a key, it leaves the signature to the referee.
func (l *Ledger) Check(keyOf func(proto.ID) []byte) {
	for _, s := range l.stints[l.recent():] {
		s.pending = slices.DeleteFunc(s.pending, func(v Voucher) bool {
			i := slices.IndexFunc(s.marks, func(m mark) bool { return m.to == v.To })
			isNews := i >= 0 && (len(s.kept) == 0 || v.To > s.kept[len(s.kept)-1].To)
			if key := keyOf(s.By); isNews && bytes.Equal(v.Inputs, s.marks[i].digest[:]) && (key == nil || l.Match.IsSigned(v, key)) {
				s.keep(v, l.troubled)
			}
			return i >= 0
		})
	}
}

// Vouchers returns all that are kept, up to as many as an exhibit takes.
func (l *Ledger) Vouchers() (all []Voucher) {
	for _, s := range l.stints {
		all = append(all, s.kept...)
	}
	return all[max(0, len(all)-MaxVouchers):]
}
