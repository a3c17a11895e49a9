// Package replay writes and reads the file format of a recorded match.
//
// A file is the magic "HSRP", a version byte, and chunks:
//
//	kind    byte
//	length  uint32
//	check   uint16, the low half of the CRC-32 of kind and length
//	body    length bytes
//	crc     uint32, the CRC-32 (IEEE) of the body
//
// The check tells a damaged length from a file that was cut short.
package replay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	magic = "HSRP"
	// Version 1 had no drop-in, and version 2 was for that alone. Neither had forfeits, or any extra but lineups.
	version = 3
	// maxChunks is some weeks of play.
	maxChunks = 1 << 21
)

// The kinds of chunk, with their bodies.
const (
	// headerChunk comes first, and only there: a Header in JSON.
	headerChunk = 'H'
	// rowsChunk is a uint64 checksum of the world after the rows, or 0 if the peers
	// had not yet compared it, and then rollback.Rows.
	rowsChunk = 'R'
	// worldChunk is a uvarint frame, and a packed world that replaces the one
	// there. The frame may be past the rows so far, which leaves a gap.
	worldChunk = 'W'
	// forfeitChunk comes after all rows and worlds, if at all. It is a byte: the seat that won.
	forfeitChunk = 'F'
	// endChunk comes last, and is empty.
	endChunk = 'E'
)

// Header says what a replay is of.
type Header struct {
	// Game is the game's ID.
	Game       string `json:"game"`
	TickRate   int    `json:"tickRate"`
	InputBytes int    `json:"inputBytes"`
	// Setup is a netcode.Setup.
	Setup json.RawMessage `json:"setup"`
	// DropIn is set if the rows and worlds have lineups.
	DropIn bool `json:"dropIn,omitempty"`
	// Commands and Progress are set if the rows may have those, and Continued if they bring a save.
	Commands  bool                   `json:"commands,omitempty"`
	Progress  bool                   `json:"progress,omitempty"`
	Continued *rollback.Continuation `json:"continued,omitempty"`
}

// File is a parsed replay.
type File struct {
	Header Header
	// Truncated is set if the file stops before its end.
	Truncated bool
	// KeepsTagged is set if a plain state's checksums cover its tagged fields too, as up to version 2.
	KeepsTagged bool
	// Forfeit is set if the match ended that way.
	Forfeit *Forfeit

	// offsets says where in data each chunk starts. A file may have millions, so nothing more is kept of them.
	data    []byte
	offsets []uint32
	end     wire.Frame
}

// Forfeit is the end of a match in which one player was left.
type Forfeit struct {
	Frame  wire.Frame
	Winner int
}

// Chunk is a stretch of input, or a world to load.
type Chunk struct {
	// First and End bound the frames of Rows. For a World they are equal.
	First, End wire.Frame
	Rows       []byte
	Sum        uint64
	// World is packed.
	World []byte
}

// HeaderOf returns that of a match.
func HeaderOf(game string, setup json.RawMessage, m *rollback.Machine) Header {
	return Header{game, m.TickRate, m.InputBytes, setup, m.DropIn, m.Commands, m.Progress, m.Continued}
}

func appendChunk(buf []byte, kind byte, body []byte) []byte {
	buf = binary.LittleEndian.AppendUint32(append(buf, kind), uint32(len(body)))
	buf = binary.LittleEndian.AppendUint16(buf, uint16(crc32.ChecksumIEEE(buf[len(buf)-5:])))
	return binary.LittleEndian.AppendUint32(append(buf, body...), crc32.ChecksumIEEE(body))
}

var errCut = errors.New("the file is cut short")

func takeChunk(r *wire.Reader) (kind byte, body []byte, err error) {
	head, check := r.Bytes(5), r.Uint16()
	if r.Err() != nil {
		return 0, nil, errCut
	}
	if check != uint16(crc32.ChecksumIEEE(head)) {
		return 0, nil, wire.ErrMalformed
	}
	body, crc := r.Bytes(int(binary.LittleEndian.Uint32(head[1:]))), r.Uint32()
	if r.Err() != nil {
		return 0, nil, errCut
	}
	if crc != crc32.ChecksumIEEE(body) {
		return 0, nil, wire.ErrMalformed
	}
	return head[0], body, nil
}

// Parse reads a replay. The result points into data.
func Parse(data []byte) (*File, error) {
	r := wire.NewReader(data)
	if string(r.Bytes(len(magic))) != magic {
		return nil, words.Error("replay.not-one")
	}
	v := r.Byte()
	if v > version {
		return nil, words.Error("replay.newer", "version", int(v), "most", version)
	} else if v == 0 && r.Err() == nil {
		return nil, damaged(len(magic))
	}
	if uint64(len(data)) > math.MaxUint32 {
		return nil, errors.New("the replay is over 4 GiB")
	}
	f := &File{Header: Header{DropIn: v == 2}, KeepsTagged: v <= 2, data: data}
	switch kind, body, err := takeChunk(&r); {
	case errors.Is(err, errCut):
		return nil, words.Error("replay.empty")
	case err != nil || kind != headerChunk || json.Unmarshal(body, &f.Header) != nil:
		return nil, damaged(len(magic) + 1)
	}
	for {
		offset := len(data) - r.Len()
		switch kind, body, err := takeChunk(&r); {
		case errors.Is(err, errCut):
			f.Truncated = true
			return f, nil
		case err == nil && kind == endChunk && r.Len() == 0:
			return f, nil
		case err == nil && kind == forfeitChunk && len(body) == 1 && f.Forfeit == nil:
			f.Forfeit = &Forfeit{f.end, int(body[0])}
		case err != nil || f.Forfeit != nil || !f.add(offset, kind, body):
			return nil, damaged(offset)
		}
	}
}

func damaged(offset int) error {
	return words.Error("replay.damaged", "offset", offset)
}

// End counts the frames up to the end of the replay.
func (f *File) End() wire.Frame { return f.end }

// Len counts the chunks of rows and worlds.
func (f *File) Len() int { return len(f.offsets) }

// Chunk returns one of those.
func (f *File) Chunk(i int) Chunk {
	r := wire.NewReader(f.data[f.offsets[i]:])
	kind, length, _ := r.Byte(), r.Uint32(), r.Uint16()
	c, _ := parseChunk(kind, r.Bytes(int(length))) // Parse has checked it.
	return c
}

func (f *File) add(offset int, kind byte, body []byte) bool {
	c, ok := parseChunk(kind, body)
	if !ok || len(f.offsets) == maxChunks || c.First < f.end || c.World == nil && c.First > f.end {
		return false
	}
	f.offsets, f.end = append(f.offsets, uint32(offset)), c.End
	return true
}

func parseChunk(kind byte, body []byte) (c Chunk, ok bool) {
	r := wire.NewReader(body)
	switch kind {
	case rowsChunk:
		c.Sum = r.Uint64()
		c.Rows = body[len(body)-r.Len():]
		c.First = r.Frame()
		c.End = c.First + wire.Frame(r.Count(wire.MaxRows))
		ok = c.End != c.First
	case worldChunk:
		c.First = r.Frame()
		c.End, c.World = c.First, r.Rest()
		ok = len(c.World) > 0
	}
	return c, ok && r.Err() == nil
}

// Write returns a whole file, with no worlds in it.
func Write(h Header, chunks []Chunk, forfeit *Forfeit) []byte {
	file := NewRecorder(h).header
	for _, c := range chunks {
		file = appendChunk(file, rowsChunk, append(binary.LittleEndian.AppendUint64(nil, c.Sum), c.Rows...))
	}
	if forfeit != nil {
		file = appendChunk(file, forfeitChunk, []byte{byte(forfeit.Winner)})
	}
	return appendChunk(file, endChunk, nil)
}
