package proto

import (
	"encoding/binary"
	"encoding/json"
	"errors"
)

// MaxMessageBytes bounds a message on the socket.
const MaxMessageBytes = 96 << 10

// CloseToReconnect is the WebSocket close code of a client that gives up on its
// socket but lives on. Any other close from its end means that it has ended.
const CloseToReconnect = 4000

// Message is anything that crosses the socket. Exactly one field is set.
type Message struct {
	// The connection stage, in order.
	Hello     *Hello     `json:"hello,omitempty"`
	Challenge *Challenge `json:"challenge,omitempty"`
	Answer    *Answer    `json:"answer,omitempty"`
	Welcome   bool       `json:"welcome,omitempty"`

	Request *Request `json:"request,omitempty"`
	Reply   *Reply   `json:"reply,omitempty"`
	// Warning says that the server dropped something to stay within a limit.
	Warning *Error `json:"warning,omitempty"`

	// Either side answers Ping with Pong, and Chunk with Ack.
	Ping  bool   `json:"-"`
	Pong  bool   `json:"-"`
	Chunk *Chunk `json:"-"`
	Ack   bool   `json:"-"`

	// Live.Snapshot cannot be encoded. A [Splitter] turns it into Chunks.
	Live
}

// The first byte of a binary message, and what follows it. Numbers are big-endian.
const (
	kindPing    = iota
	kindPong    //
	kindRelay   // member: 4 bytes; data
	kindChunk   // share: 1 byte; total: 4 bytes; offset: 4 bytes; data
	kindAck     //
	kindJournal // end: 4 bytes; covered: 4 bytes; data

	relayHeader   = 1 + 4
	chunkHeader   = 1 + 1 + 4 + 4
	journalHeader = 1 + 4 + 4
)

var errBinary = errors.New("malformed binary message")

// Append appends the encoding of m to buf. It reports whether that is to be
// sent as a binary message, or else as text.
func (m *Message) Append(buf []byte) (data []byte, isBinary bool) {
	switch {
	case m.Relay != nil:
		buf = binary.BigEndian.AppendUint32(append(buf, kindRelay), uint32(m.Relay.Peer))
		return append(buf, m.Relay.Data...), true
	case m.Chunk != nil:
		buf = append(buf, kindChunk, 0)
		if m.Chunk.Share {
			buf[len(buf)-1] = 1
		}
		buf = binary.BigEndian.AppendUint32(buf, m.Chunk.Total)
		buf = binary.BigEndian.AppendUint32(buf, m.Chunk.Offset)
		return append(buf, m.Chunk.Data...), true
	case m.Journal != nil:
		buf = binary.BigEndian.AppendUint32(append(buf, kindJournal), m.Journal.End)
		return append(binary.BigEndian.AppendUint32(buf, m.Journal.Covered), m.Journal.Data...), true
	case m.Ping:
		return append(buf, kindPing), true
	case m.Pong:
		return append(buf, kindPong), true
	case m.Ack:
		return append(buf, kindAck), true
	}
	text, err := json.Marshal(*m) // A copy, so that m stays off the heap on the paths above.
	if err != nil {
		panic(err) // Every field is plain data.
	}
	return append(buf, text...), false
}

// Decode parses a message. The data of a Relay, a Chunk or a Journal is part of data.
func Decode(data []byte, isBinary bool) (Message, error) {
	if isBinary {
		return decodeBinary(data)
	}
	var m Message
	err := json.Unmarshal(data, &m)
	return m, err
}

func decodeBinary(data []byte) (m Message, err error) {
	switch n := len(data); {
	case n >= relayHeader && n <= relayHeader+MaxRelayBytes && data[0] == kindRelay:
		m.Relay = &Relay{Peer: ID(binary.BigEndian.Uint32(data[1:])), Data: data[relayHeader:]}
	case n >= chunkHeader && n <= chunkHeader+ChunkBytes && data[0] == kindChunk && data[1] <= 1:
		m.Chunk = &Chunk{
			Share:  data[1] == 1,
			Total:  binary.BigEndian.Uint32(data[2:]),
			Offset: binary.BigEndian.Uint32(data[6:]),
			Data:   data[chunkHeader:],
		}
	case n >= journalHeader && n <= journalHeader+MaxEntryBytes && data[0] == kindJournal:
		m.Journal = &Journal{End: binary.BigEndian.Uint32(data[1:]), Covered: binary.BigEndian.Uint32(data[5:]), Data: data[journalHeader:]}
	case n == 1 && data[0] == kindPing:
		m.Ping = true
	case n == 1 && data[0] == kindPong:
		m.Pong = true
	case n == 1 && data[0] == kindAck:
		m.Ack = true
	default:
		err = errBinary
	}
	return m, err
}
