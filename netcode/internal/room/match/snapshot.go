package match

import (
	"encoding/binary"
	"encoding/json"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Snapshot is all that it takes to go on with a match.
//
//	version  byte
//	term     a uvarint length, and JSON
//	frame    uvarint
//	world    a uvarint length, and packed; empty for the match's start
//	journal  the rest: entries, in the server's copy only
//
// An entry is:
//
//	term  a uvarint length, and JSON; empty if it has not changed
//	rows  a uvarint length, and rows
//	sum   8 bytes, the checksum after them
type Snapshot struct {
	Term *term.Term
	rollback.Saved
	journal []rollback.Stretch
}

// EncodeSnapshot returns a snapshot's bytes.
func EncodeSnapshot(t *term.Term, saved rollback.Saved) []byte {
	buf := wire.AppendCount(wire.AppendBlob([]byte{message.Version}, message.JSON(t)), saved.Frame)
	return wire.AppendBlob(buf, wire.Pack(saved.Data))
}

func encodeEntry(changed *term.Term, s rollback.Stretch) []byte {
	var described []byte
	if changed != nil {
		described = message.JSON(changed)
	}
	return binary.LittleEndian.AppendUint64(wire.AppendBlob(wire.AppendBlob(nil, described), s.Rows), s.Sum)
}

// ParseSnapshot reads a snapshot from a peer or the server.
func (k *Keeper) ParseSnapshot(data []byte) (_ *Snapshot, err error) {
	r, s := wire.NewReader(data), new(Snapshot)
	version := r.Byte()
	if s.Term, s.Frame = k.parseTerm(r.Blob()), r.Frame(); version != message.Version || s.Term == nil {
		return nil, wire.ErrMalformed
	}
	if s.Data, err = wire.Unpack(r.Blob(), rollback.MaxWorldBytes); err != nil {
		return nil, err
	}
	for r.Len() > 0 {
		if t := k.parseTerm(r.Blob()); t.IsOfMatch(s.Term.Match.Seed) && t.Compare(s.Term.Stamp) > 0 {
			s.Term = t
		}
		s.journal = append(s.journal, rollback.Stretch{Rows: r.Blob(), Sum: r.Uint64()})
	}
	return s, r.Err()
}

// ParseEntry reads one entry of this match's journal as a feed, and any newer term in it.
func (k *Keeper) ParseEntry(entry *proto.Journal) (changed *term.Term, body message.FeedBody, rows []byte) {
	r := wire.NewReader(entry.Data)
	if t := k.parseTerm(r.Blob()); t.IsOfMatch(k.match.Seed()) && t.Compare(k.me.Term().Stamp) > 0 {
		changed = t
	}
	rows = r.Blob()
	return changed, message.FeedBody{Seed: k.match.Seed(), SumFrame: wire.Frame(entry.End), Sum: uint32(r.Uint64())}, rows
}

// parseTerm returns nil for anything but a sound term of a match.
func (k *Keeper) parseTerm(described []byte) (t *term.Term) {
	if len(described) == 0 || json.Unmarshal(described, &t) != nil || k.me.Check(t) != nil || !t.InMatch() {
		return nil
	}
	return t
}

// cachedSnapshot lets many followers, and the server, share one encoding.
type cachedSnapshot struct {
	stamp proto.Stamp
	frame wire.Frame
	loads int
	// message is a message.Snapshot, and data the snapshot within it.
	message, data []byte
}

// agreedSnapshot returns the last world that all players agreed on.
func (m *replica) agreedSnapshot() *cachedSnapshot {
	c, t, saved := &m.cached, m.me.Term(), m.session.Sums.Base()
	if saved.Frame < m.session.Inputs.Oldest() {
		saved = m.session.Save()
	}
	if c.stamp != t.Stamp || c.frame != saved.Frame || c.loads != m.loads {
		data := EncodeSnapshot(t, saved)
		encoded := message.Encode(message.Snapshot, t.Stamp, nil, data)
		*c = cachedSnapshot{t.Stamp, saved.Frame, m.loads, encoded, encoded[len(encoded)-len(data):]}
	}
	return c
}
