package wire

import "encoding/binary"

// MaxInputPacket bounds an input packet, so that it is never fragmented.
const MaxInputPacket = 960

// MaxCellBytes is how much of that is sure to be left for Input.Cells.
const MaxCellBytes = MaxInputPacket - 32

// PositionScale is the number of steps into which Input.Position divides a frame.
const PositionScale = 16

// Input is the packet that carries one player's inputs to another.
//
//	epoch     uint32
//	first     uvarint
//	ack       varint, less first
//	position  varint, less first × PositionScale
//	stamp     uint16
//	echo      uint16
//	sum frame varint, less first
//	sum       uint32
//	cells     to the end of the packet
type Input struct {
	// Epoch names the match and the term. Packets of another are stale.
	Epoch uint32
	// First is the frame at which Cells begins.
	First Frame
	// Ack counts the addressee's inputs that the sender holds.
	Ack Frame
	// Position is the sender's place in time, for time sync.
	Position int64
	// Stamp is the sender's clock in milliseconds. Echo is the latest stamp that
	// it received, plus the time since, or 0 if there was none.
	Stamp, Echo uint16
	// Sum is the low half of the sender's checksum after SumFrame frames.
	SumFrame Frame
	Sum      uint32
	// Cells holds every input that the addressee has not acknowledged: as differences, or
	// as runs, which are pairs of a uvarint count and one cell that repeats for so many frames.
	Cells []byte
}

// Append appends the packet.
func (p *Input) Append(buf []byte) []byte {
	buf = binary.LittleEndian.AppendUint32(buf, p.Epoch)
	buf = AppendCount(buf, p.First)
	buf = AppendInt(buf, p.Ack-p.First)
	buf = AppendInt(buf, int(p.Position-int64(p.First)*PositionScale))
	buf = binary.LittleEndian.AppendUint16(buf, p.Stamp)
	buf = binary.LittleEndian.AppendUint16(buf, p.Echo)
	buf = AppendInt(buf, p.SumFrame-p.First)
	buf = binary.LittleEndian.AppendUint32(buf, p.Sum)
	return append(buf, p.Cells...)
}

// Parse reads a packet. Cells points into data.
func (p *Input) Parse(data []byte) error {
	r := NewReader(data)
	p.Epoch = r.Uint32()
	p.First = r.Frame()
	p.Ack = p.First + Frame(r.Int())
	p.Position = int64(p.First)*PositionScale + int64(r.Int())
	p.Stamp, p.Echo = r.Uint16(), r.Uint16()
	p.SumFrame = p.First + Frame(r.Int())
	p.Sum = r.Uint32()
	p.Cells = r.Rest()
	if len(data) > MaxInputPacket || p.Ack < 0 || p.SumFrame < 0 {
		r.Fail()
	}
	return r.Err()
}

// AppendRun appends a cell that repeats for n frames.
func AppendRun(buf []byte, n Frame, cell []byte) []byte { return append(AppendCount(buf, n), cell...) }

// Run takes a run of from 1 to limit frames. It returns 0 on failure.
func (r *Reader) Run(cellBytes int, limit Frame) (n Frame, cell []byte) {
	n, cell = Frame(r.Count(int(limit))), r.Bytes(cellBytes)
	if n == 0 || r.failed {
		r.Fail()
		return 0, nil
	}
	return n, cell
}
