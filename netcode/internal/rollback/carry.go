package rollback

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// In a match whose players send extras, a packet's cells come after those of the same frames:
//
//	count   uvarint, and then for each:
//	frame   uvarint, less the packet's first
//	head    as in an Extra, up to its data
//	data    a uvarint 1 + length and the bytes; or 0 and 8 bytes, the Sum of a parcel

// appendExtras appends the local ones from a frame on, and returns up to which frame they all fit.
func (x *Exchange) appendExtras(buf []byte, first Frame) (_ []byte, end Frame) {
	in := x.inputs
	x.carried, end = x.carried[:0], in.read[in.term.Local]
	room := packetExtraBytes
	for _, e := range in.extras.between(first, end) {
		if !in.isLocal(e.Slot) {
			continue
		}
		if room -= e.packetBytes(); room < 0 {
			end = e.Frame
			break
		}
		x.carried = append(x.carried, e)
	}
	fitting := x.carried.between(first, end)
	buf = wire.AppendCount(buf, len(fitting))
	for _, e := range fitting {
		if buf = e.appendHead(wire.AppendCount(buf, e.Frame-first)); e.sum == 0 {
			buf = append(wire.AppendCount(buf, 1+len(e.Data)), e.Data...)
			continue
		}
		x.parcels.Spread(e.sum, e.Data) // A peer may have joined since.
		buf = binary.LittleEndian.AppendUint64(append(buf, 0), e.sum)
	}
	return buf, end
}

// parseExtras leaves those of a party's packet in carried, and returns its cells.
func (x *Exchange) parseExtras(p *party, first Frame, data []byte) (cells []byte, err error) {
	r := wire.NewReader(data)
	x.carried = x.carried[:0]
	for n := r.Count(packetExtraBytes / headBytes); n > 0; n-- {
		e := x.inputs.machine.parseHead(&r, first+Frame(r.Count(ringFrames)))
		if length := r.Count(1 + MaxPacketData); length > 0 {
			e.Data = r.Bytes(length - 1)
		} else if e.sum = r.Uint64(); x.parcels == nil {
			r.Fail()
		}
		if !slices.Contains(p.slots, e.Slot) || len(x.carried) > 0 && e.compare(x.carried[len(x.carried)-1]) < 0 {
			r.Fail()
		}
		x.carried = append(x.carried, e)
	}
	return r.Rest(), r.Err()
}

// admit takes the carried extras of a party's next frame. If it can't take all, that frame must wait.
func (x *Exchange) admit(p *party) bool {
	if len(x.carried) == 0 {
		return true
	}
	in, f := x.inputs, x.inputs.read[p.slots[0]]
	for _, e := range x.carried.between(f, f+1) {
		if e.Data = slices.Clone(e.Data); e.sum != 0 {
			e.Data = x.parcels.Find(p.slots[0], e.sum)
		}
		if e.sum != 0 && e.Data == nil || len(e.Data) > in.machine.maxBytes(e.Kind) || !in.withinRate(e) {
			in.extras = slices.DeleteFunc(in.extras, func(taken Extra) bool { return taken.Frame == f && slices.Contains(p.slots, taken.Slot) })
			return false
		}
		in.learnExtra(e)
		x.stirred = in.at.self
	}
	return true
}
