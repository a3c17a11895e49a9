package rollback

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Control is the first byte of a cell: what a player tells the referee rather
// than the game. It travels with the input, so everyone acts on it in the same
// frame, and rollback covers it too.
//
//	bit 0     present
//	bit 1     asks to stop the match
//	bit 2     asks to swap seats
//	bits 3-5  the slot to swap with
type Control uint8

// The bits of a Control. An absent slot's cell is all zeros.
const (
	Present Control = 1 << iota
	WantsStop
	wantsSwap
)

// SwapWith returns the bits that ask for the seat of another slot.
func SwapWith(slot int) Control { return wantsSwap | Control(slot)<<3 }

// Swap returns the slot that c asks to swap with, or -1.
func (c Control) Swap() int {
	if c&wantsSwap == 0 {
		return -1
	}
	return int(c >> 3 & 7)
}

// Over says why a match has ended.
type Over uint8

// The ways for a match to end.
const (
	NotOver Over = iota
	ByRules
	ByAgreement
	Crashed
)

// Referee is the part of a world that belongs to the library.
type Referee struct {
	// SeatOf maps slots to seats.
	SeatOf [MaxSlots]uint8
	// swapped has the slots whose request to swap was met and still stands.
	swapped uint8

	Over Over
	// OverAt counts the frames that were played.
	OverAt Frame
	// Winners and Scores are by seat.
	Winners uint8
	Scores  [MaxSlots]int32
	// Verdict is nil unless the game gave one.
	Verdict *Verdict
	// Lineup is nil unless it is a drop-in match.
	Lineup *Lineup
	// Books is nil unless the players send extras.
	Books *Books
	// announcedSum stands for all that has been announced, and is 0 before anything has. So the
	// checksums cover that, even if a damaged state has left no other trace.
	announcedSum uint32
}

// refereeBytes is without an announcedSum, a verdict, a lineup or books.
const refereeBytes = MaxSlots + 3 + 4 + 4*MaxSlots

// hasAnnounced is set in the byte for Over if an announcedSum follows the scores.
const hasAnnounced = 0x40

func (r *Referee) announce(events []Event) {
	const prime = 16777619
	for _, e := range events {
		for _, field := range [...]uint32{uint32(e.Kind), uint32(e.Seat), uint32(e.X), uint32(e.Y), uint32(e.Value)} {
			r.announcedSum = max((r.announcedSum^field)*prime, 1)
		}
	}
}

func (m *Machine) newReferee() Referee {
	r := Referee{SeatOf: [MaxSlots]uint8{0, 1, 2, 3, 4, 5, 6, 7}}
	if m.DropIn {
		r.Lineup = m.Starters
	}
	if m.keepsBooks() {
		r.Books = m.newBooks()
	}
	if m.Continued != nil {
		for slot, starter := range m.Continued.Starters {
			other := slices.Index(r.SeatOf[:], uint8(starter.Seat))
			r.SeatOf[slot], r.SeatOf[other] = r.SeatOf[other], r.SeatOf[slot]
		}
	}
	return r
}

// admit acts on a row's controls and hands its inputs to their seats. It reports
// whether the frame is to be played.
func (r *Referee) admit(m *Machine, row []byte, step *Step) bool {
	present, stopping, shape := 0, 0, m.Shape()
	for slot, rest := 0, row; len(rest) > 0; slot, rest = slot+1, rest[shape.CellBytes:] {
		c := Control(rest[0])
		if c&wantsSwap != 0 && !m.Progress { // Progress is a person's, and the rules know only seats.
			r.swap(shape, row, slot, c.Swap())
		} else {
			r.swapped &^= 1 << (slot & 7)
		}
		var input []byte
		if c&Present != 0 {
			input, present, stopping = rest[1:shape.CellBytes], present+1, stopping+int(c&WantsStop/WantsStop)
		}
		step.Inputs[r.SeatOf[slot&7]&7] = input
	}
	if present > 0 && stopping == present {
		r.Over, r.OverAt = ByAgreement, step.Frame
	}
	return r.Over == NotOver
}

// swap swaps two slots' seats, in the first row in which each asks for the other.
func (r *Referee) swap(shape wire.Shape, row []byte, slot, other int) {
	pair := uint8(1<<slot | 1<<other)
	if other <= slot || other >= shape.Slots {
		return
	}
	if r.swapped&pair == 0 && Control(row[other*shape.CellBytes]).Swap() == slot {
		r.SeatOf[slot], r.SeatOf[other] = r.SeatOf[other], r.SeatOf[slot]
		r.swapped |= pair
	}
}

func (r *Referee) append(buf []byte) []byte {
	over := byte(r.Over)
	if r.Verdict != nil {
		over |= hasVerdict
	}
	if r.announcedSum != 0 {
		over |= hasAnnounced
	}
	buf = append(append(buf, r.SeatOf[:]...), r.swapped, over, r.Winners)
	buf = binary.LittleEndian.AppendUint32(buf, uint32(r.OverAt))
	for _, score := range r.Scores {
		buf = binary.LittleEndian.AppendUint32(buf, uint32(score))
	}
	if r.announcedSum != 0 {
		buf = binary.LittleEndian.AppendUint32(buf, r.announcedSum)
	}
	if r.Verdict != nil {
		buf = r.Verdict.append(buf)
	}
	if r.Lineup != nil {
		buf = append(buf, r.Lineup.encoded...)
	}
	if r.Books != nil {
		buf = r.Books.append(buf)
	}
	return buf
}

func (r *Referee) parse(in *wire.Reader, slots int) {
	copy(r.SeatOf[:], in.Bytes(MaxSlots))
	r.swapped, r.Over, r.Winners = in.Byte(), Over(in.Byte()), in.Byte()
	r.OverAt = Frame(in.Uint32())
	for i := range r.Scores {
		r.Scores[i] = int32(in.Uint32())
	}
	if r.announcedSum = 0; r.Over&hasAnnounced != 0 {
		r.Over, r.announcedSum = r.Over&^hasAnnounced, max(in.Uint32(), 1)
	}
	if r.Verdict = nil; r.Over == ByRules|hasVerdict {
		r.Over, r.Verdict = ByRules, parseVerdict(in)
	}
	if r.Lineup != nil {
		r.Lineup = parseLineup(in)
	}
	if r.Books != nil {
		r.Books = parseBooks(in, r.Lineup != nil)
	}
	taken := 0
	for _, seat := range r.SeatOf[:slots] {
		taken |= 1 << seat
	}
	if taken != 1<<slots-1 || r.Over > Crashed {
		in.Fail()
	}
}
