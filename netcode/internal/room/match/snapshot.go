package match

import (
	"encoding/json"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// storeEvery is how often the admin refreshes the server's snapshot. A large one
	// is refreshed less often, to stay under storeBytesPerSecond.
	storeEvery          = 3 * time.Second
	storeBytesPerSecond = 128 << 10
	// maxBesideInputs is the largest that is stored while the socket also relays inputs.
	maxBesideInputs = 32 << 10
)

// Snapshot is all that it takes to go on with a match.
//
//	version  byte
//	term     a uvarint length, and JSON
//	frame    uvarint
//	world    the rest, packed
type Snapshot struct {
	Term *term.Term
	rollback.Saved
}

// EncodeSnapshot returns a snapshot's bytes.
func EncodeSnapshot(t *term.Term, saved rollback.Saved) []byte {
	buf := wire.AppendCount(wire.AppendBlob([]byte{message.Version}, message.JSON(t)), saved.Frame)
	return append(buf, wire.Pack(saved.Data)...)
}

// ParseSnapshot reads a snapshot from a peer or the server.
func (k *Keeper) ParseSnapshot(data []byte) (_ *Snapshot, err error) {
	r, s := wire.NewReader(data), new(Snapshot)
	version, described := r.Byte(), r.Blob()
	s.Frame = r.Frame()
	if version != message.Version || json.Unmarshal(described, &s.Term) != nil {
		return nil, wire.ErrMalformed
	}
	if k.me.Check(s.Term) != nil || !s.Term.InMatch() {
		return nil, wire.ErrMalformed
	}
	if s.Data, err = wire.Unpack(r.Rest(), rollback.MaxWorldBytes); err != nil {
		return nil, err
	}
	return s, nil
}

// snapshots makes the admin's snapshots, for followers and for the server.
type snapshots struct {
	match *Match
	// cached lets many followers share one encoding.
	cached encodedSnapshot
	// stored is the last that went to the server.
	stored   snapshotID
	storedAt time.Duration
	size     int
}

type snapshotID struct {
	stamp proto.Stamp
	frame wire.Frame
}

type encodedSnapshot struct {
	snapshotID
	loads int
	// message is a message.Snapshot, and data the snapshot within it.
	message, data []byte
}

// agreed returns the last world that all players agreed on.
func (s *snapshots) agreed() *encodedSnapshot {
	m, t := s.match, s.match.me.Term()
	saved := m.session.Base()
	if saved.Frame < m.session.Oldest() {
		saved = m.session.Save()
	}
	if id := (snapshotID{t.Stamp, saved.Frame}); s.cached.snapshotID != id || s.cached.loads != m.loads {
		data := EncodeSnapshot(t, saved)
		encoded := message.Encode(message.Snapshot, t.Stamp, nil, data)
		s.cached = encodedSnapshot{id, m.loads, encoded, encoded[len(encoded)-len(data):]}
	}
	return &s.cached
}

// StoreSnapshot has the admin keep the server's copy fresh, for when every player reloads
// at once.
func (m *Match) StoreSnapshot() {
	s := &m.snapshots
	if !s.due() {
		return
	}
	for _, p := range m.me.Players {
		if len(m.session.Base().Data) > maxBesideInputs && p != m.roster.Self && !p.Link.Direct() {
			return
		}
	}
	snap := s.agreed()
	s.stored, s.storedAt, s.size = snap.snapshotID, m.roster.Now(), len(snap.data)
	m.roster.Server.Send(proto.Live{Snapshot: &proto.Snapshot{Data: snap.data}})
}

func (s *snapshots) due() bool {
	m, t, server := s.match, s.match.me.Term(), &s.match.roster.Server
	if !server.Agrees(t.Stamp) || t.Mode == term.Resyncing {
		return false
	}
	if unchanged := s.stored == (snapshotID{t.Stamp, m.Agreed()}) && s.storedAt >= server.TermSince(); unchanged {
		return false
	}
	return s.size == 0 || m.roster.Since(s.storedAt) >= max(storeEvery, time.Duration(s.size)*time.Second/storeBytesPerSecond)
}
