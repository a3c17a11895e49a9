package rollback

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Kind says what an Extra is.
type Kind byte

// The kinds. An encoded extra starts with its kind, and a lineup with a byte below Command.
const (
	lineupKind Kind = 0
	Command    Kind = iota + 3
	// Progress is a player's own data, and Save the state that the match continues from.
	Progress
	Save
)

// The most data that an extra of each kind has.
const (
	MaxCommandBytes  = 64 << 10
	MaxProgressBytes = 64 << 10
	maxSaveBytes     = MaxStateBytes + 1 // It is packed.
)

// Extra is something that a row has besides its cells. It is never predicted. Unless it is a Lineup, it is:
//
//	kind    byte
//	slots   byte: Slot, and For from bit 3 on
//	number  uvarint
//	data    a uvarint length, and the bytes
type Extra struct {
	Frame Frame
	Kind  Kind
	// Slot is the one whose input carries it. For is whose command it is: that slot's, or a computer's.
	Slot, For int
	// Number counts the commands of For, from 1. One that is not the next is passed over, so none lands twice.
	Number uint32
	// Data is never changed.
	Data []byte

	lineup *Lineup
	// sum is set in a parcel: an extra whose data is too large for a packet, and travels ahead of it.
	sum uint64
}

// Extra returns the lineup as that of a frame.
func (l *Lineup) Extra(f Frame) Extra { return Extra{Frame: f, Slot: -1, Data: l.encoded, lineup: l} }

func (e Extra) equal(other Extra) bool {
	return e.Kind == other.Kind && e.Slot == other.Slot && e.For == other.For && e.Number == other.Number && bytes.Equal(e.Data, other.Data)
}

func (e Extra) compare(other Extra) int {
	return cmp.Or(cmp.Compare(e.Frame, other.Frame), cmp.Compare(e.Slot, other.Slot))
}

func (e Extra) append(buf []byte) []byte {
	if e.Kind == lineupKind {
		return append(buf, e.Data...)
	}
	return wire.AppendBlob(e.appendHead(buf), e.Data)
}

func (e Extra) appendHead(buf []byte) []byte {
	return wire.AppendCount(append(buf, byte(e.Kind), byte(e.Slot|e.For<<3)), e.Number)
}

func (m *Machine) parseExtra(in *wire.Reader, f Frame) Extra {
	if peek := *in; Kind(peek.Byte()) < Command && m.DropIn {
		return parseLineup(in).Extra(f)
	}
	e := m.parseHead(in, f)
	e.Data = slices.Clone(in.Bytes(in.Count(m.maxBytes(e.Kind))))
	return e
}

func (m *Machine) parseHead(in *wire.Reader, f Frame) Extra {
	kind, slots := Kind(in.Byte()), int(in.Byte())
	e := Extra{Frame: f, Kind: kind, Slot: slots & 7, For: slots >> 3, Number: uint32(in.Uvarint(math.MaxUint32))}
	if max(e.Slot, e.For) >= m.Slots || m.maxBytes(kind) < 0 {
		in.Fail()
	}
	return e
}

// maxBytes is negative for a kind that the match does not have.
func (m *Machine) maxBytes(kind Kind) int {
	switch {
	case kind == Command && m.Commands:
		return MaxCommandBytes
	case kind == Progress && m.Progress:
		return MaxProgressBytes
	case kind == Save && m.Continued != nil:
		return maxSaveBytes
	}
	return -1
}

// extras is those of some rows: by frame, then by slot with a lineup first, then as they were sent.
type extras []Extra

// between returns those from first up to end.
func (es extras) between(first, end Frame) extras {
	if len(es) == 0 {
		return nil
	}
	i := es.before(first)
	return es[i:max(i, es.before(end))]
}

func (es extras) before(f Frame) int {
	i, _ := slices.BinarySearchFunc(es, f, func(e Extra, f Frame) int { return cmp.Compare(e.Frame, f) })
	return i
}

func (es *extras) add(e Extra) {
	*es = slices.Insert(*es, es.upTo(e.Frame, e.Slot+1), e)
}

// upTo counts those before a slot's in a frame.
func (es extras) upTo(f Frame, slot int) int {
	i, _ := slices.BinarySearchFunc(es, Extra{Frame: f, Slot: slot}, Extra.compare)
	return i
}

func (es extras) of(f Frame, slot int) extras { return es[es.upTo(f, slot):es.upTo(f, slot+1)] }

// copyFrom gives a slot in a frame the extras that it has elsewhere, and reports whether that is a change.
func (es *extras) copyFrom(other extras, f Frame, slot int) (changed bool) {
	if changed = !slices.EqualFunc(es.of(f, slot), other.of(f, slot), Extra.equal); changed {
		*es = slices.Replace(*es, es.upTo(f, slot), es.upTo(f, slot+1), other.of(f, slot)...)
	}
	return changed
}

func (es extras) append(buf []byte) []byte {
	for _, e := range es {
		buf = e.append(wire.AppendCount(buf, e.Frame))
	}
	return buf
}
