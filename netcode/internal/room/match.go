package room

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// countdown is the time between Resume and the next frame.
const countdown = 3 * time.Second

// match is a member's copy of one match.
type match struct {
	seed     uint64
	data     []string
	setup    netcode.Setup
	session  *rollback.Session
	recorder *replay.Recorder
	observer func(uint64, netcode.Tick, uint64)
	read     func([]byte) []byte
	send     func(int, []byte)

	// begun is the last term that the session has played in. feeder is the slot that
	// it follows instead, or -1. stale is set once it does neither.
	begun  proto.Stamp
	feeder int
	stale  bool
	// slot is the one that it has played, or -1.
	slot int

	startAt, lonelySince time.Duration
	// control is what this player asks of the referee, and swapFrom the seat that they
	// had when they asked to swap.
	control  rollback.Control
	swapFrom int

	ending *negotiate.Ending
	// ongoing is when the match was last not over.
	ongoing time.Duration
	repair  repair
	resync  resync
	// These outlast a term, and a rejoin. played is set once this member has had a seat.
	played           bool
	desyncs, resyncs int
	findings         []finding

	cached cachedSnapshot
	stored storedSnapshot
}

func (c *core) newMatch(t *term) (*match, error) {
	setup := c.game.setup(t)
	machine, err := c.game.machine(setup)
	if err != nil {
		return nil, err
	}
	m := &match{
		seed: t.Match.Seed, data: t.Match.Data, setup: setup, resyncs: t.Match.Resyncs,
		feeder: -1, slot: -1, lonelySince: -1, observer: c.observer,
		recorder: replay.NewRecorder(replay.Header{Game: c.game.id, TickRate: machine.TickRate, InputBytes: machine.InputBytes, Setup: toJSON(setup)}),
	}
	m.session = rollback.New(rollback.Config{Machine: machine, Journal: m})
	m.session.FixDelay(c.fixedDelay)
	m.read = func(buf []byte) []byte { return c.game.read(buf, m.session.World().State, m.seat()) }
	m.send = func(slot int, packet []byte) {
		c.scratch = append(append(c.scratch[:0], datagramInput), packet...)
		c.peer(c.term.Seats[slot].Peer).link.Datagram(c.scratch)
	}
	return m, nil
}

// inherit takes over, at a frame, from this member's earlier copy of the same match.
func (m *match) inherit(old *match, frame wire.Frame) {
	agreed := min(old.session.Base().Frame, frame)
	old.recorder.Seal(old.session, agreed, old.session.SumAt(agreed))
	m.recorder, m.played, m.desyncs, m.findings = old.recorder, old.played, old.desyncs, old.findings
}

// Agreed implements rollback.Journal.
func (m *match) Agreed(s *rollback.Session, frame wire.Frame, sum uint64) {
	m.recorder.Agreed(s, frame, sum)
	if m.observer != nil && m.feeder < 0 {
		m.observer(m.seed, netcode.Tick(frame), sum)
	}
}

// Loaded implements rollback.Journal.
func (m *match) Loaded(s *rollback.Session, frame wire.Frame, world []byte) {
	m.recorder.Loaded(s, frame, world)
}

// seat returns the one that the session's player has now, or -1.
func (m *match) seat() int {
	if m.slot < 0 {
		return -1
	}
	return int(m.session.World().SeatOf[m.slot])
}

// current reports whether the session has been playing in a term.
func (m *match) current(t *term) bool { return m.begun == t.Stamp && !m.stale }

// finish leaves the session on the match's last frame.
func (m *match) finish() {
	if m.feeder >= 0 {
		m.session.CatchUp(0)
	} else if !m.stale && m.Over() {
		m.recorder.Seal(m.session, m.session.Confirmed(), m.session.ConfirmedSum())
	}
}

// beginTerm starts the session on the term just entered. It fails if the session
// lacks the frames before it.
func (c *core) beginTerm(order *installation, rows []byte, current bool) bool {
	m, t := c.match, order.Term
	m.session.Hold()
	if m.stale || len(rows) > 0 && m.session.Supply(rows, current) != nil || m.session.Known() != order.From {
		return false
	}
	if m.begun == (proto.Stamp{}) {
		m.session.DamageAt(slices.DeleteFunc(slices.Clone(c.corruptAt), func(f wire.Frame) bool { return f <= order.From }))
	}
	m.session.Begin(rollback.Term{Epoch: t.epoch(), From: order.From, Local: c.slot(), Players: t.presence(), Kept: order.Kept, Still: !t.running()})
	m.begun, m.feeder, m.slot, m.played = t.Stamp, -1, c.slot(), true
	if t.Countdown {
		m.startAt = c.now + countdown
	}
	if order.Kept>>c.slot()&1 == 0 {
		m.session.StartAt(max(m.startAt, c.now))
	}
	if !t.lonely() {
		m.lonelySince = -1
	} else if m.lonelySince < 0 {
		m.lonelySince = c.now
	}
	c.beginEnding()
	m.repair = repair{culprits: m.repair.culprits}
	m.resync = resync{}
	return true
}

// simulating reports whether time moves the session on.
func (c *core) simulating() bool {
	if !c.active() || !c.hasMatch() || c.election.halted {
		return false
	}
	return c.term.running() && (!c.seated || c.match.begun == c.term.Stamp)
}

func (c *core) advanceMatch() (next time.Duration) {
	m := c.match
	if m.control.Swap() >= 0 && c.seated && int(m.session.ConfirmedWorld().SeatOf[c.slot()]) != m.swapFrom {
		m.control &= rollback.WantsStop
	}
	m.session.SetControl(m.control)
	return m.session.Advance(c.now, m.read, m.send)
}

func (c *core) onInput(from proto.Peer, packet []byte) error {
	if !c.seated || !c.simulating() {
		return nil
	}
	// The link says who sent it, and so whose input it is.
	if slot := c.term.slotOf(from); slot >= 0 {
		if err := c.match.session.Receive(c.now, slot, packet); !errors.Is(err, rollback.ErrStale) {
			return err
		}
	}
	return nil
}

// runMatch does the part of a player in office.
func (c *core) runMatch() {
	if c.term.Match == nil {
		return
	}
	c.runRepair()
	switch {
	case c.term.Mode == resyncing:
		c.runResync()
	case c.term.Mode == playing && c.election.wish == nil:
		c.runEnding()
	}
}

// seatOf returns the seat that a slot plays now.
func (c *core) seatOf(slot int) int {
	if slot < 0 || !c.hasMatch() {
		return slot
	}
	return int(c.match.session.World().SeatOf[slot])
}

// Corrupt damages this member's state, to show recovery.
func (c *core) Corrupt(now time.Duration) {
	if c.setTime(now) && c.hasMatch() {
		c.match.session.Settle()
		c.match.session.Damage(c.term.slotOfID(c.self.ID))
	}
}

// Replay returns a replay of the current or latest match, or nil.
func (c *core) Replay() []byte {
	if c.match == nil {
		return nil
	}
	return c.match.recorder.File(c.match.session)
}

// Stats returns the counters of the current or latest match.
func (c *core) Stats() rollback.Stats {
	if c.match == nil {
		return rollback.Stats{}
	}
	return c.match.session.Stats()
}
