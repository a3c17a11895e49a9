package roster

import (
	"bytes"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Beacon is where a member stands. It rides on every ping.
//
//	flags     uvarint: 1 seated, 2 held, 4 ready for a seat, 8 slow machine, 16 slow line, 32 wants a seat,
//	          64 offline, 128 calls, 256 wide
//	unheard   byte
//	late      byte
//	term      a stamp
//	promised  a stamp
type Beacon struct {
	Term, Promised proto.Stamp
	// Held is set from a promise to the next install, and ReadyForSeat on a follower
	// that has caught up and wants one.
	Seated, Held, ReadyForSeat bool
	// WantsSeat is set on a follower that wants one, caught up or not.
	WantsSeat bool
	// Unheard has the slots of a match that the member has long failed to hear.
	Unheard term.Slots
	// Late has those whose input keeps stalling it. While someone's does, SlowMachine and
	// SlowLine say what the member knows of its own Health, and Wide that its input fills packets.
	Late                        term.Slots
	SlowMachine, SlowLine, Wide bool
	// Offline is set on a player who has lost the server. Calls is set on one who has not, and
	// sees someone there who needs an admin that they can reach.
	Offline, Calls bool
	// At is when it arrived, or negative if none has.
	At time.Duration
}

func (b Beacon) append(buf []byte) []byte {
	var flags int
	for i, set := range [...]bool{b.Seated, b.Held, b.ReadyForSeat, b.SlowMachine, b.SlowLine, b.WantsSeat, b.Offline, b.Calls, b.Wide} {
		if set {
			flags |= 1 << i
		}
	}
	return term.AppendStamp(term.AppendStamp(append(wire.AppendCount(buf, flags), byte(b.Unheard), byte(b.Late)), b.Term), b.Promised)
}

// SetBeacon sets this member's own.
func (r *Roster) SetBeacon(b Beacon) {
	r.beacon = b.append(r.beacon[:0])
	r.mesh.SetBeacon(r.beacon)
}

// parsedBeacon saves parsing a beacon again, which is read many times for each change.
type parsedBeacon struct {
	data  []byte
	value Beacon
	valid bool
}

// Beacon returns another peer's latest.
func (p *Peer) Beacon() Beacon {
	data, at := p.Link.Beacon()
	b := &p.beacon
	if !bytes.Equal(data, b.data) {
		b.data = append(b.data[:0], data...)
		b.value, b.valid = parseBeacon(data)
	}
	if !b.valid {
		return Beacon{At: -1}
	}
	b.value.At = at
	return b.value
}

func parseBeacon(data []byte) (b Beacon, valid bool) {
	r := wire.NewReader(data)
	flags := r.Count(1 << 16)
	b = Beacon{
		Seated: flags&1 != 0, Held: flags&2 != 0, ReadyForSeat: flags&4 != 0, SlowMachine: flags&8 != 0, SlowLine: flags&16 != 0,
		WantsSeat: flags&32 != 0, Offline: flags&64 != 0, Calls: flags&128 != 0, Wide: flags&256 != 0,
		Unheard: term.Slots(r.Byte()), Late: term.Slots(r.Byte()), Term: term.TakeStamp(&r), Promised: term.TakeStamp(&r),
	}
	return b, r.Close() == nil
}

// ActsAsAdmin reports whether another peer's beacon says that it is an admin.
func (p *Peer) ActsAsAdmin() bool {
	b := p.Beacon()
	return b.Seated && b.Term.Admin == p.ID
}
