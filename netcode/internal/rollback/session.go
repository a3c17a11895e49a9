// Package rollback is the session that keeps one match in step between peers.
//
// It is pure: time and packets go in as arguments, and packets come out through
// a callback. In steady play it does not allocate.
//
// Three cursors move over a ring of inputs and a shorter ring of saved worlds.
// self is how far the match is simulated. read, one for each slot, is how far that
// slot's input is known; past it the input is predicted. other is
// how far the simulation rests on known input alone.
package rollback

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const (
	// MaxWindow keeps a peer's lead well inside maxAhead.
	MaxWindow = 64
	// Follower as Term.Local makes a session that only watches.
	Follower = -1

	// ringFrames is the length of the ring of inputs. It holds at most maxAhead
	// frames past other, and so at least History before it.
	ringFrames = 1024
	maxAhead   = 256
	// History is how many confirmed rows a session keeps.
	History = ringFrames - maxAhead

	never = wire.MaxFrame
)

// Config describes a session.
type Config struct {
	Machine *Machine
	// Window defaults to as long as DefaultWindow.
	Window int
	// Journal, if set, hears of the history that the peers agree on.
	Journal Journal
}

// Stats counts what a session has done.
type Stats struct {
	// Rollbacks counts corrections, RollbackFrames the frames that they simulated
	// again, and RollbackMax the longest.
	Rollbacks, RollbackFrames, RollbackMax int
	// Ticks counts the frames that came due, and Stalls those that had to wait.
	Ticks, Stalls int
	// Predicted is the sum over all ticks of the frames that were unconfirmed.
	Predicted int
	// Confirmed and Delay are what the methods of those names return.
	Confirmed, Delay int
}

// Session is one peer's simulation of a match. It starts as a follower of nobody;
// Begin gives it a term to play in.
type Session struct {
	machine *Machine
	shape   wire.Shape
	fields  wire.Fields
	// margin is the part of the window that is kept free for lost packets.
	window, margin Frame
	journal        Journal

	rows    []byte
	lineups lineups
	worlds  []*World
	step    Step
	// floor is the earliest frame that the rings know of.
	floor Frame

	self, other Frame
	read        [MaxSlots]Frame
	// wrong is the first frame that was simulated with a wrong prediction.
	wrong Frame
	// hold caps other while the membership changes. limit caps self.
	hold, limit Frame

	term Term
	// played is a bit set of the term's slots, and remotes lists the other peers' own.
	played  uint8
	remotes []int
	parties [MaxSlots]party
	peers   [MaxSlots]peer
	local   localInput
	pace    pace
	sums    checksums

	events    eventFilter
	corrected bool
	damageAt  []Frame
	stats     Stats
	late      [MaxSlots]int
	// packet, coded, cells and runs are scratch space.
	packet, coded, cells []byte
	runs                 []run
	// quietTicks is the tuning of that name, except in the test that weighs its cost.
	quietTicks Frame
}

// New returns a session at frame 0.
func New(cfg Config) *Session {
	m := cfg.Machine
	shape, window := m.Shape(), cmp.Or(Frame(cfg.Window), m.Frames(DefaultWindow))
	sizes := m.InputFields
	if sizes == nil {
		sizes = slices.Repeat([]int{1}, m.InputBytes)
	}
	s := &Session{
		machine: m, shape: shape, fields: wire.NewFields(sizes), window: window, margin: m.Frames(windowMargin), journal: cfg.Journal,
		rows:   make([]byte, ringFrames*shape.RowBytes()),
		worlds: make([]*World, window+2),
		wrong:  never, hold: never, limit: never, quietTicks: m.Frames(quietTicks),
		term:   Term{Local: Follower},
		pace:   newPace(m.TickRate),
		events: eventFilter{life: m.Frames(eventLife)},
	}
	delay := m.Frames(initialDelay)
	s.local = localInput{fixed: -1, delay: delay, wanted: delay}
	for i := range s.worlds {
		s.worlds[i] = cfg.Machine.NewWorld()
	}
	s.adoptBase(0)
	return s
}

// Frame counts the frames simulated.
func (s *Session) Frame() Frame { return s.self }

// Confirmed counts the frames that rest on no prediction.
func (s *Session) Confirmed() Frame { return s.other }

// Stats returns the session's counters.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.Confirmed, stats.Delay = int(s.other), s.Delay()
	return stats
}

// Late counts, for each slot, the stalls in which its input was far behind.
func (s *Session) Late() *[MaxSlots]int { return &s.late }

// World returns the newest world. Like every world, it is valid until the next
// call that simulates.
func (s *Session) World() *World { return s.world(s.self) }

// PreviousWorld returns the world one frame before World, or World if there is none.
func (s *Session) PreviousWorld() *World { return s.world(max(s.self-1, s.floor)) }

// ConfirmedWorld returns the world after Confirmed frames.
func (s *Session) ConfirmedWorld() *World { return s.world(s.other) }

// TakeCorrected reports whether the past was rewritten since the last call.
func (s *Session) TakeCorrected() bool {
	corrected := s.corrected
	s.corrected = false
	return corrected
}

// Control returns the latest Control of a slot.
func (s *Session) Control(slot int) Control {
	if s.read[slot] <= s.floor || !s.plays(slot) {
		return 0
	}
	return Control(s.cell(s.read[slot]-1, slot)[0])
}

// Read appends a local slot's input for one frame.
type Read func(buf []byte, slot int) []byte

// Advance corrects wrong predictions, simulates the frames that are due, and
// sends what peers should hear. It returns the time of the next frame.
func (s *Session) Advance(now time.Duration, read Read, send Send) time.Duration {
	s.Settle()
	for range s.pace.due(now, int(s.window)) {
		s.tick(read)
		if s.pace.step() {
			s.adaptDelay(syncTicks)
			s.pace.steer(s.lead(now))
		}
	}
	s.flush(now, send)
	return s.pace.next
}

func (s *Session) tick(read Read) {
	for _, slot := range s.remotes {
		s.peers[slot].age()
	}
	switch {
	case s.self >= s.limit:
	case s.term.Local == Follower:
		if s.self < s.complete() {
			s.simulate()
		}
	case s.self-s.other >= s.window:
		s.stats.Ticks++
		s.stats.Stalls++
		for _, slot := range s.remotes {
			if s.read[slot] < s.self-s.window/2 {
				s.late[slot]++
			}
		}
	default:
		s.stats.Ticks++
		s.stats.Predicted += int(s.self - s.other)
		s.sample(read)
		s.simulate()
	}
	s.confirm()
}

// Settle re-simulates from the first wrong prediction, and confirms what it can.
func (s *Session) Settle() {
	if end := s.self; s.wrong < end {
		depth := int(end - s.wrong)
		s.stats.Rollbacks++
		s.stats.RollbackFrames += depth
		s.stats.RollbackMax = max(s.stats.RollbackMax, depth)
		s.rewind(s.wrong)
		s.simulateTo(end)
	}
	s.wrong = never
	s.confirm()
}

func (s *Session) rewind(to Frame) {
	s.events.rewind(to)
	s.self, s.corrected = to, true
}

func (s *Session) simulateTo(end Frame) {
	for s.self < end {
		s.simulate()
	}
}

// simulate runs frame self, predicting the input that is not known.
func (s *Session) simulate() {
	f := s.self
	s.predictRow(f)
	s.world(f+1).Follow(s.world(f), s.shape, f, s.fullRow(f), &s.step)
	s.self++
	s.events.filter(f, s.self, s.step.Events)
}

func (s *Session) predictRow(f Frame) {
	size, row, last := s.shape.CellBytes, s.row(f), s.pastRow(f-1)
	for slot, read := range s.read[:s.shape.Slots] {
		if f < read {
			continue
		}
		at := slot * size
		cell, before := row[at:at+size], last[at:at+size]
		if !s.plays(slot) {
			clear(cell)
			continue
		}
		for i := range cell { // For so few bytes this beats copy.
			cell[i] = before[i]
		}
		if cell[0] |= byte(Present); s.machine.Predict != nil {
			s.machine.Predict(cell[1:], s.pastRow(f - 2)[at+1:at+size], before[1:])
		}
	}
}

// noRow is what came before the first frame that a session knows of.
var noRow [MaxSlots * (1 + MaxInputBytes)]byte

func (s *Session) pastRow(f Frame) []byte {
	if f < s.floor {
		return noRow[:]
	}
	return s.row(f)
}

func (s *Session) overwrite(f Frame, slot int, cell []byte) {
	stored, differs := s.cell(f, slot), byte(0)
	for i, b := range cell[:len(stored)] { // For so few bytes this beats Equal and copy.
		differs, stored[i] = differs|(b^stored[i]), b
	}
	if differs != 0 && f < s.self {
		s.wrong = min(s.wrong, f)
	}
}

// complete counts the frames whose input is all known, and final.
func (s *Session) complete() Frame {
	known := s.hold
	if s.term.Local == Follower {
		return min(known, slices.Min(s.read[:s.shape.Slots]))
	}
	for _, slot := range s.remotes {
		known = min(known, s.read[slot])
	}
	return min(known, s.read[s.term.Local])
}

// confirm moves other up. It must not be called with a rollback pending.
func (s *Session) confirm() {
	for end := min(s.self, s.complete()); s.other < end; {
		s.other++
		if len(s.damageAt) > 0 && s.other >= s.damageAt[0] {
			s.damageAt = s.damageAt[1:]
			s.Damage(s.term.Local)
		}
		s.checksum(s.other)
	}
	s.events.forget(s.other)
}

func (s *Session) world(f Frame) *World { return s.worlds[uint32(f)%uint32(len(s.worlds))] }

func (s *Session) row(f Frame) []byte {
	size := s.shape.RowBytes()
	at := int(f&(ringFrames-1)) * size
	return s.rows[at : at+size]
}

func (s *Session) fullRow(f Frame) Row { return Row{s.row(f), s.lineups.at(f)} }

func (s *Session) plays(slot int) bool { return s.played>>(slot&7)&1 != 0 }

func (s *Session) cell(f Frame, slot int) []byte {
	at := (int(f&(ringFrames-1))*s.shape.Slots + slot) * s.shape.CellBytes
	return s.rows[at : at+s.shape.CellBytes]
}
