package socket

import (
	"bufio"
	"encoding/binary"
)

// The library hands every frame to a timeout goroutine and back, several times,
// which is a large part of the cost of relaying a packet. So the two simplest
// cases of RFC 6455, section 5.2, are done here: sending a whole message, and
// receiving a small binary one. All else is the library's.

const (
	finalText   = 0x81
	finalBinary = 0x82
	finalClose  = 0x88
	masked      = 0x80
	// Lengths that stand for "the next 2 bytes" and "the next 8".
	length16, length64 = 126, 127

	// headerRoom fits any header that a server sends.
	headerRoom = 10
	maskBytes  = 4
)

// frame puts a header before the message that starts at buf[headerRoom].
func frame(buf []byte, isBinary bool) []byte {
	header := append(make([]byte, 0, headerRoom), finalText)
	if isBinary {
		header[0] = finalBinary
	}
	switch n := len(buf) - headerRoom; {
	case n < length16:
		header = append(header, byte(n))
	case n < 1<<16:
		header = binary.BigEndian.AppendUint16(append(header, length16), uint16(n))
	default:
		header = binary.BigEndian.AppendUint64(append(header, length64), uint64(n))
	}
	buf = buf[headerRoom-len(header):]
	copy(buf, header)
	return buf
}

// takePacket returns the next message if it is binary, in one frame, and all in
// r's buffer, where it stays. Otherwise it takes nothing.
func takePacket(r *bufio.Reader) (packet []byte, ok bool) {
	b, _ := r.Peek(r.Buffered())
	if len(b) < 2+maskBytes || b[0] != finalBinary || b[1]&masked == 0 || b[1] == masked|length64 {
		return nil, false
	}
	start, n := 2+maskBytes, int(b[1]&^masked)
	if n == length16 {
		start, n = start+2, int(binary.BigEndian.Uint16(b[2:]))
	}
	if len(b) < start+n {
		return nil, false
	}
	mask, packet := [maskBytes]byte(b[start-maskBytes:]), b[start:start+n]
	for i := range packet {
		packet[i] ^= mask[i%maskBytes]
	}
	_, _ = r.Discard(start + n) // It is buffered, so this can't fail.
	return packet, true
}
