package room

import (
	"math/bits"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// stuckAfter is how long a ballot may take before the match is shown as paused.
const stuckAfter = time.Second

func tick(f wire.Frame) netcode.Tick { return netcode.Tick(f) }

// Phase returns the screen that the player is on.
func (c *core) Phase() ui.Phase {
	switch {
	case c.problem != nil:
		return ui.Failed
	case c.term == nil:
		return ui.Loading
	case c.term.Match != nil:
		return c.matchPhase()
	case c.showResults:
		return ui.Results
	case !c.seated && (!c.following.welcomed || c.wantsSeat && c.seatAwaits()):
		return ui.Loading
	default:
		return ui.Lobby
	}
}

func (c *core) matchPhase() ui.Phase {
	returning := !c.seated && c.wantsSeat && c.seatAwaits()
	switch m := c.match; {
	case m == nil || m.seed != c.term.Match.Seed || returning && !m.played:
		return ui.Loading
	case m.stale || returning || !c.term.running() || c.now < m.startAt || c.seated && c.waited() > stuckAfter:
		return ui.Paused
	default:
		return ui.Playing
	}
}

// showsMatch reports whether there is a match to draw.
func (c *core) showsMatch() bool {
	phase := c.Phase()
	return phase == ui.Playing || phase == ui.Paused || phase == ui.Results
}

// Status returns the member's state in numbers.
func (c *core) Status() ui.Status {
	s := ui.Status{Phase: c.Phase(), Room: c.server.code, Seat: -1, Peers: []ui.Peer{}, Checksums: map[netcode.Tick]string{}}
	if c.term == nil {
		return s
	}
	s.Seat, s.Admin, s.Malformed = c.seatOf(c.slot()), c.isAdmin(), c.mesh.Malformed()
	s.Players = bits.OnesCount8(c.term.presence()) + c.computers()
	s.Setup = rollback.FormatSum(negotiate.Hash(c.lobbyData()))
	for _, p := range c.peers {
		if slot := c.term.slotOf(p.Peer); (slot >= 0 || p.viewer.attached) && p.link.Active() {
			s.Peers = append(s.Peers, c.peerStatus(p, slot))
		}
	}
	if m := c.match; m != nil {
		stats := m.session.Stats()
		s.Frame, s.Confirmed = tick(m.session.Frame()), tick(m.session.Confirmed())
		s.Rollbacks, s.RollbackFrames, s.Stalls = stats.Rollbacks, stats.RollbackFrames, stats.Stalls
		s.InputDelay, s.Desyncs, s.Resyncs = m.session.Delay(), m.desyncs, m.resyncs
		for frame, sum := range m.session.Milestones() {
			s.Checksums[tick(frame)] = rollback.FormatSum(sum)
		}
	}
	return s
}

func (c *core) peerStatus(p *peer, slot int) ui.Peer {
	status := ui.Peer{
		ID: int(p.ID), Name: c.nameOf(p.ID), Seat: c.seatOf(slot),
		RTTMs: int((p.link.RTT() + time.Millisecond/2) / time.Millisecond), Loss: p.link.Loss(), Route: ui.Relay,
	}
	if p.link.Direct() {
		status.Route = p.route
	}
	return status
}

func (c *core) nameOf(id proto.ID) string {
	if c.term != nil {
		if slot := c.term.slotOfID(id); slot >= 0 {
			return c.term.Seats[slot].Name
		}
	}
	for _, m := range c.server.room.Members {
		if m.ID == id {
			return m.Name
		}
	}
	return "Someone"
}

// memberID returns the ui.Member.ID of a slot.
func memberID(t *term, slot int) int {
	if slot < len(t.Seats) {
		return int(t.Seats[slot].ID)
	}
	return len(t.Seats) - slot - 1
}
