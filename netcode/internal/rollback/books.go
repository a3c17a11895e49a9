package rollback

import (
	"encoding/binary"
	"math"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// maxBooksBytes bounds encoded Books.
const maxBooksBytes = 16 + maxLineupBytes + MaxSlots*(32+MaxProgressBytes)

// Books is what a world records of the extras that have landed. Worlds share it, so a change makes a new one.
//
//	flags    byte: 1 waiting, 2 loaded, 4 has a lineup
//	skew     varint
//	lineup   if flagged
//	accounts for each of 8 slots: uvarint commands; flags (1 handed, 2 read, 4 changed); and if
//	         handed, two uvarints of the key, 8 bytes of the origin, a uvarint length and the data
type Books struct {
	// Waiting is set until the rules have what they start from. No frame is stepped meanwhile.
	Waiting bool
	// loaded is set once the save has landed.
	loaded bool
	// Skew is added to a frame, to give the number that the rules know it by.
	Skew Frame
	// wanted is the latest lineup of the rows. A newcomer in it arrives once their progress has.
	wanted   *Lineup
	Accounts [MaxSlots]Account
}

// Account is one slot's part of the Books.
type Account struct {
	// Commands counts those that have landed.
	Commands uint32
	// Handed is set once the progress of the person with the Key has landed. Read is set once the
	// rules have been given it, and Changed once they have replaced it.
	Handed, Read, Changed bool
	Key
	// Origin is the Sum of the progress as it landed.
	Origin   uint64
	Progress []byte
}

func flags(bits ...bool) (b byte) {
	for i, set := range bits {
		if set {
			b |= 1 << i
		}
	}
	return b
}

func (b *Books) append(buf []byte) []byte {
	buf = wire.AppendInt(append(buf, flags(b.Waiting, b.loaded, b.wanted != nil)), b.Skew)
	if b.wanted != nil {
		buf = append(buf, b.wanted.encoded...)
	}
	for i := range b.Accounts {
		a := &b.Accounts[i]
		if buf = append(wire.AppendCount(buf, a.Commands), flags(a.Handed, a.Read, a.Changed)); a.Handed {
			buf = wire.AppendCount(wire.AppendCount(buf, a.Member), a.Local)
			buf = wire.AppendBlob(binary.LittleEndian.AppendUint64(buf, a.Origin), a.Progress)
		}
	}
	return buf
}

func parseBooks(in *wire.Reader, dropIn bool) *Books {
	set := in.Byte()
	b := &Books{Waiting: set&1 != 0, loaded: set&2 != 0, Skew: Frame(in.Int())}
	if set&4 != 0 != dropIn {
		in.Fail()
	} else if dropIn {
		b.wanted = parseLineup(in)
	}
	for i := range b.Accounts {
		a := &b.Accounts[i]
		a.Commands, set = uint32(in.Uvarint(math.MaxUint32)), in.Byte()
		if a.Handed, a.Read, a.Changed = set&1 != 0, set&2 != 0, set&4 != 0; a.Handed {
			a.Key, a.Origin = parseKey(in), in.Uint64()
			a.Progress = append([]byte(nil), in.Bytes(in.Count(MaxProgressBytes))...)
		}
	}
	return b
}
