package room

import (
	"encoding/json"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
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

// snapshot is all that it takes to go on with a match.
//
//	version  byte
//	term     a uvarint length, and JSON
//	frame    uvarint
//	world    the rest, packed
type snapshot struct {
	Term *term
	rollback.Saved
}

func encodeSnapshot(t *term, saved rollback.Saved) []byte {
	buf := wire.AppendCount(wire.AppendBlob([]byte{protocolVersion}, toJSON(t)), saved.Frame)
	return append(buf, wire.Pack(saved.Data)...)
}

func (c *core) parseSnapshot(data []byte) (_ *snapshot, err error) {
	r, s := wire.NewReader(data), new(snapshot)
	version, described := r.Byte(), r.Blob()
	s.Frame = r.Frame()
	if version != protocolVersion || json.Unmarshal(described, &s.Term) != nil || c.checkTerm(s.Term) != nil || s.Term.Match == nil {
		return nil, wire.ErrMalformed
	}
	if s.Data, err = wire.Unpack(r.Rest(), rollback.MaxWorldBytes); err != nil {
		return nil, err
	}
	return s, nil
}

// cachedSnapshot lets many followers share one encoding.
type cachedSnapshot struct {
	stamp proto.Stamp
	frame wire.Frame
	// message is a kindSnapshot, and data the snapshot within it.
	message, data []byte
}

// agreedSnapshot returns a message with the last world that all players agreed on.
func (c *core) agreedSnapshot() (wire.Frame, []byte) {
	m := c.match
	saved := m.session.Base()
	if saved.Frame < m.session.Oldest() {
		saved = m.session.Save()
	}
	if m.cached.stamp != c.term.Stamp || m.cached.frame != saved.Frame {
		data := encodeSnapshot(c.term, saved)
		message := encodeMessage(kindSnapshot, c.term.Stamp, nil, data)
		m.cached = cachedSnapshot{c.term.Stamp, saved.Frame, message, message[len(message)-len(data):]}
	}
	return m.cached.frame, m.cached.message
}

// storeSnapshot keeps the server's copy fresh, for when every player reloads at once.
func (c *core) storeSnapshot() {
	m := c.match
	unchanged := m.stored.stamp == c.term.Stamp && m.stored.frame == m.session.Base().Frame && m.stored.at >= c.server.termSince
	wait := max(storeEvery, time.Duration(m.stored.bytes)*time.Second/storeBytesPerSecond)
	if !c.serverAgrees(c.term.Stamp) || c.term.Mode == resyncing || unchanged || m.stored.bytes > 0 && c.now-m.stored.at < wait {
		return
	}
	for _, p := range c.players {
		if len(m.session.Base().Data) > maxBesideInputs && p != c.self && !p.link.Direct() {
			return
		}
	}
	frame, _ := c.agreedSnapshot()
	m.stored = storedSnapshot{c.term.Stamp, frame, len(m.cached.data), c.now}
	c.network.ToServer(proto.Live{Snapshot: &proto.Snapshot{Data: m.cached.data}})
}

// storedSnapshot describes the last one that went to the server.
type storedSnapshot struct {
	stamp proto.Stamp
	frame wire.Frame
	bytes int
	at    time.Duration
}
