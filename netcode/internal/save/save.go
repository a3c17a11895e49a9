// Package save writes and reads the file format of a saved match.
//
//	magic    "HSSV"
//	version  byte
//	header   a uvarint length, and a Header in JSON
//	state    a uvarint length, and the game's state, packed
//	crc      uint32, the CRC-32 (IEEE) of all before it
package save

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"strconv"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	magic   = "HSSV"
	version = 1
)

// Header says what was saved.
type Header struct {
	// Game is the game's ID.
	Game string `json:"game"`
	// Frame is the number of the next one.
	Frame wire.Frame `json:"frame"`
	// Setup is what the match first started from. Its seed names the match, however often it is continued.
	Setup netcode.Setup `json:"setup"`
	Seats []Seat        `json:"seats"`
	// Own is the seat of whoever saved it, or -1.
	Own int `json:"own"`
}

// Seat is who played one, or last did. It is zero if nobody has.
type Seat struct {
	Name     string `json:"name"`
	Computer bool   `json:"computer,omitempty"`
	Playing  bool   `json:"playing,omitempty"`
}

// File is a saved match.
type File struct {
	Header
	// State is packed.
	State []byte
}

// Bytes returns the file.
func (f *File) Bytes() []byte {
	header, _ := json.Marshal(f.Header) // It is plain data.
	data := wire.AppendBlob(wire.AppendBlob(append([]byte(magic), version), header), f.State)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Parse reads a save of the game with an ID. The result points into data.
func Parse(data []byte, game string) (*File, error) {
	r, f := wire.NewReader(data), new(File)
	if string(r.Bytes(len(magic))) != magic {
		return nil, words.Error("saves.not-one")
	}
	if v := r.Byte(); v > version {
		return nil, words.Error("saves.newer", "version", int(v), "most", version)
	}
	header := r.Blob()
	f.State = r.Blob()
	sum := crc32.ChecksumIEEE(data[:len(data)-r.Len()])
	if r.Uint32() != sum || r.Close() != nil || json.Unmarshal(header, &f.Header) != nil || !f.Valid() {
		return nil, words.Error("saves.damaged")
	}
	if f.Game != game {
		return nil, words.Error("saves.other-game", "theirs", f.Game, "ours", game)
	}
	return f, nil
}

// MatchName returns what all saves of the match with a setup share.
func MatchName(setup netcode.Setup) string { return strconv.FormatUint(setup.Seed, 36) }

// Describe returns what a menu shows of it.
func (h *Header) Describe() *ui.Saved {
	saved := &ui.Saved{ID: MatchName(h.Setup), Frame: netcode.Tick(h.Frame)}
	for _, s := range h.Seats {
		saved.Names = append(saved.Names, s.Name)
	}
	return saved
}

// Valid reports whether a header is within bounds.
func (h *Header) Valid() bool {
	const nameBytes = 255
	for _, s := range h.Seats {
		if len(s.Name) > nameBytes {
			return false
		}
	}
	return h.Frame >= 0 && h.Frame <= wire.MaxFrame/2 && len(h.Seats) <= netcode.MaxPlayers && h.Own >= -1 && h.Own < len(h.Seats)
}
