package match

import (
	"cmp"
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
//	journal  the rest: entries in pieces, in the server's copy only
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
	partial partialEntry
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
		if entry := s.partial.take(&r); entry != nil {
			t, stretch := k.parseEntry(entry, s.Term)
			s.Term, s.journal = cmp.Or(t, s.Term), append(s.journal, stretch)
		}
	}
	return s, r.Err()
}

// TakePiece takes one of this match's journal. If that completes an entry, it returns that as a feed, and any newer term in it.
func (k *Keeper) TakePiece(piece *proto.Journal) (changed *term.Term, body *message.FeedBody, rows []byte) {
	r := wire.NewReader(piece.Data)
	entry := k.match.partial.take(&r)
	if entry == nil {
		return nil, nil, nil
	}
	changed, stretch := k.parseEntry(entry, k.me.Term())
	body = &message.FeedBody{Seed: k.match.Seed(), SumFrame: wire.Frame(piece.End), Sum: uint32(stretch.Sum)}
	if stretch.Sum != 0 {
		body.Agreed = body.SumFrame
	}
	return changed, body, stretch.Rows
}

// parseEntry returns a term only if it follows the last in its match.
func (k *Keeper) parseEntry(entry []byte, last *term.Term) (changed *term.Term, _ rollback.Stretch) {
	r := wire.NewReader(entry)
	if t := k.parseTerm(r.Blob()); t.IsOfMatch(last.Match.Seed) && t.Compare(last.Stamp) > 0 {
		changed = t
	}
	return changed, rollback.Stretch{Rows: r.Blob(), Sum: r.Uint64()}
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
