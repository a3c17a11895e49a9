package match

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Cursor is how much of a match the admin has sent a follower. The zero value is nothing.
type Cursor struct {
	seed  uint64
	loads int
	frame wire.Frame
}

// Continues reports whether rows can take a follower on from a cursor. They can't once
// the admin's own state has been replaced, or the next of them is forgotten.
func (m *Match) Continues(c Cursor) bool {
	return c.seed == m.Seed() && c.loads == m.loads && c.frame >= m.session.Inputs.Oldest()
}

// Restart returns a message.Snapshot, and sets a cursor to its frame.
func (m *Match) Restart(c *Cursor) (encoded []byte) {
	snap := m.agreedSnapshot()
	*c = Cursor{m.Seed(), m.loads, snap.frame}
	return snap.message
}

// Unsent counts the confirmed frames past a cursor.
func (m *Match) Unsent(c Cursor) wire.Frame { return m.Confirmed() - c.frame }

// Next returns those as a message.Feed, or the first of them if they are very large, and moves the cursor on.
func (m *Match) Next(c *Cursor) (body message.FeedBody, rows []byte) {
	const maxBytes = 256 << 10
	body.Seed, body.Agreed = m.Seed(), m.Agreed()
	end := m.session.Inputs.Within(c.frame, m.Confirmed(), maxBytes)
	body.SumFrame, body.Sum = m.session.Sums.Checkpoint()
	rows, c.frame = m.session.Inputs.AppendRows(nil, c.frame, end), end
	return body, rows
}

// TakeFeed gives a follower's match what Next returned on the admin. If that does not
// continue what it has, the match is stale and TakeFeed returns false.
func (k *Keeper) TakeFeed(body *message.FeedBody, rows []byte) (ok bool) {
	m := k.match
	if following := m != nil && !m.stale && m.feeder >= 0; !following || m.Seed() != body.Seed {
		return true
	}
	s := m.session
	if m.stale = s.Supply(rows, false) != nil; m.stale {
		return false
	}
	if m.fedAgreed = max(m.fedAgreed, body.Agreed); m.reloaded {
		m.history.harvest.taken, m.reloaded = s.Inputs.Known(), false
	}
	s.Sums.Witness(m.feeder, body.SumFrame, body.Sum)
	if k.me.Term().Running() {
		s.KeepUp()
	} else {
		s.CatchUp(0)
	}
	return true
}
