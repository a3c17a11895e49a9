package link

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// maxChunkBytes leaves room for the headers in 16 KiB. A larger message would hold up the
// other channel (RFC 8831, section 6.6).
const maxChunkBytes = 16<<10 - 48

// maxMessageBytes holds for both lanes, since the rows of a ballot may bring a saved match.
const maxMessageBytes = proto.MaxSnapshotBytes + 16<<10

var (
	errBadChunk = errors.New("it sent a malformed chunk")
	errTooLarge = errors.New("it sent a message that is too large")
)

// inbox is the receiving end of a Lane.
type inbox struct {
	// received counts the chunks that have come in order, and early has those after a gap.
	received int
	early    map[int][]byte
	// partial is what has come of a message of the given length, or 0 between messages.
	partial []byte
	length  int
}

// Receiving returns how many bytes have come of the message that is on its way in, and its
// length. Both are 0 if there is none.
func (l *Link) Receiving(on Lane) (got, length int) {
	return len(l.inboxes[on].partial), l.inboxes[on].length
}

func (l *Link) receiveChunk(r *wire.Reader) error {
	on, number, data := Lane(r.Byte()), r.Count(math.MaxInt32), r.Rest()
	if r.Err() != nil || on >= lanes || len(data) > maxChunkBytes {
		return errBadChunk
	}
	in := &l.inboxes[on]
	if number >= in.received+windowChunks {
		return errBadChunk
	}
	if number >= in.received {
		if in.early == nil {
			in.early = map[int][]byte{}
		}
		in.early[number] = slices.Clone(data)
	}
	for data, ok := in.early[in.received]; ok; data, ok = in.early[in.received] {
		delete(in.early, in.received)
		in.received++
		message, err := in.add(data)
		if message != nil {
			err = l.mesh.handler.Message(l, message)
		}
		if err != nil {
			return err
		}
	}
	if !l.closed {
		ack := l.header(kindAck)
		for i := range l.inboxes {
			ack = l.inboxes[i].appendAck(ack)
		}
		l.send(ack, false)
	}
	return nil
}

func (in *inbox) appendAck(buf []byte) []byte {
	var held uint64
	for number := range in.early {
		held |= 1 << (number - in.received)
	}
	return binary.AppendUvarint(wire.AppendCount(buf, in.received), held)
}

// add takes the next chunk, and returns the message that it completes, if any.
func (in *inbox) add(data []byte) (message []byte, err error) {
	if in.length == 0 {
		r := wire.NewReader(data)
		in.length, in.partial = r.Count(math.MaxInt32), r.Rest()
	} else {
		in.partial = append(in.partial, data...)
	}
	switch {
	case in.length > maxMessageBytes:
		return nil, errTooLarge
	case in.length == 0 || len(in.partial) > in.length:
		return nil, errBadChunk
	case len(in.partial) == in.length:
		message, in.partial, in.length = in.partial, nil, 0
	}
	return message, nil
}
