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
	"slices"
	"time"
)

const (
	// MaxWindow keeps a peer's lead well inside maxAhead.
	MaxWindow = 64
	// Follower as Term.Local makes a session that only watches.
	Follower = -1
)

// Config describes a session.
type Config struct {
	Machine *Machine
	// Window defaults to as long as DefaultWindow.
	Window int
	// Journal, if set, hears of the history that the peers agree on.
	Journal Journal

	// Outbox is needed if the players send commands. Without Parcels, none may be over MaxPacketData.
	Outbox  *Outbox
	Parcels Parcels
	// Supply returns a local slot's progress, or the save, if the match has those.
	Supply func(kind Kind, slot int) []byte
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
//
// It decides what its parts do when. Each of them changes only its own state.
type Session struct {
	Timeline
	Inputs Inputs
	Local  Local
	Peers  Exchange
	Sums   Checksums

	limits
	pace    pace
	journal Journal
	marks   marks
	outbox  *Outbox
	// limit caps self.
	limit    Frame
	damageAt []Frame
	stats    Stats
	late     [MaxSlots]int
}

// New returns a session at frame 0.
func New(cfg Config) *Session {
	m := cfg.Machine
	s := &Session{pace: newPace(m.TickRate), journal: cfg.Journal, outbox: cfg.Outbox, limits: m.limits(Frame(cfg.Window)), limit: never}
	s.Timeline = newTimeline(m, &s.Inputs, s.window)
	s.Inputs = newInputs(m, &s.cursors)
	delay := m.Frames(initialDelay)
	s.Local = Local{inputs: &s.Inputs, pace: &s.pace, limits: &s.limits, fixed: -1, delay: delay, wanted: delay}
	s.Sums = Checksums{timeline: &s.Timeline, inputs: &s.Inputs, agreed: s.agreed}
	s.Peers = Exchange{inputs: &s.Inputs, local: &s.Local, sums: &s.Sums, pace: &s.pace, limits: &s.limits, parcels: cfg.Parcels}
	if m.keepsBooks() {
		s.Local.attacher = &attacher{inputs: &s.Inputs, timeline: &s.Timeline, peers: &s.Peers, outbox: cfg.Outbox, parcels: cfg.Parcels, supply: cfg.Supply}
	}
	s.Sums.adoptBase(0)
	return s
}

func (s *Session) agreed(base Saved) {
	if s.journal != nil {
		s.journal.Agreed(s, base.Frame, base.sum)
	}
}

// Stats returns the session's counters.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.Confirmed, stats.Delay = int(s.other), s.Local.Delay()
	return stats
}

// Late counts, for each slot, the stalls in which its input was far behind.
func (s *Session) Late() *[MaxSlots]int { return &s.late }

// Read appends a local slot's input for one frame.
type Read func(buf []byte, slot int) []byte

// Advance corrects wrong predictions, simulates the frames that are due, and
// sends what peers should hear. It returns the time of the next frame.
func (s *Session) Advance(now time.Duration, read Read, send Send) time.Duration {
	rollbacks, exact := s.stats.Rollbacks, s.exact
	due := s.pace.due(now, int(s.window))
	s.settle(due > 0)
	for range due {
		if s.tick(read); s.stats.Rollbacks == rollbacks { // There is time to gain on the sketched frames.
			exact += 2
			s.refine(min(exact, s.self))
		}
		if s.pace.step() {
			oneWay, known := s.Peers.slowest()
			s.Local.adaptDelay(oneWay, known, &s.stats)
			s.pace.steer(s.Peers.lead(now))
		}
	}
	s.Peers.flush(now, send)
	return s.pace.next
}

func (s *Session) tick(read Read) {
	s.Peers.tick()
	switch {
	case s.self >= s.limit:
	case s.Inputs.term.Local == Follower:
		if s.self < s.Inputs.Known() {
			s.simulate()
		}
	case s.self-s.other >= s.window:
		s.stats.Ticks++
		s.stats.Stalls++
		for _, slot := range s.Inputs.remotes {
			if s.Inputs.read[slot] < s.self-s.window/2 {
				s.late[slot]++
			}
		}
	default:
		s.stats.Ticks++
		s.stats.Predicted += int(s.self - s.other)
		if changed, pressed := s.Local.sample(read); changed {
			s.Peers.change(pressed)
		}
		s.simulate()
	}
	s.confirm()
}

// Settle re-simulates from the first wrong prediction, and confirms what it can.
func (s *Session) Settle() { s.settle(false) }

func (s *Session) settle(ticking bool) {
	if wrong := s.Inputs.takeWrong(); wrong < s.self {
		depth := int(s.self - wrong)
		s.stats.Rollbacks++
		s.stats.RollbackFrames += depth
		s.stats.RollbackMax = max(s.stats.RollbackMax, depth)
		s.redo(wrong, ticking)
	}
	s.confirm()
}

// confirm moves other up. It must not be called with a rollback pending.
func (s *Session) confirm() {
	for end := min(s.self, s.Inputs.Known()); s.other < end; {
		s.other++
		s.refine(s.other)
		if len(s.damageAt) > 0 && s.other >= s.damageAt[0] {
			s.damageAt = s.damageAt[1:]
			s.Damage(s.Inputs.term.Local)
		}
		s.marks.note(s.other, s.ConfirmedWorld())
		s.Sums.checksum(s.other)
	}
	s.Inputs.forgetExtras()
	s.events.forget(s.other)
}

// Blend returns how much of the current tick has passed, from 0 to 1.
func (s *Session) Blend(now time.Duration) float64 {
	if s.self >= s.limit || s.self-s.other >= s.window {
		return 1
	}
	return clamp(1-s.pace.frames(s.pace.next-now), 0, 1)
}

// Damage changes the confirmed state on purpose, to show and test recovery.
func (s *Session) Damage(slot int) {
	s.damage(slot)
	s.Sums.doubted = s.other + 1
}

// DamageAt schedules a call of Damage for when each frame is confirmed.
func (s *Session) DamageAt(frames []Frame) { s.damageAt = slices.Sorted(slices.Values(frames)) }
