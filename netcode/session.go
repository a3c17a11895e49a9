package netcode

import (
	"errors"
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// SessionConfig describes one peer's part in a [Session].
type SessionConfig[I any] struct {
	// Setup must be the same on every peer. [Lobby.DefaultSetup] makes one. Its
	// Seed also marks the match's packets, so give each match its own.
	Setup Setup
	// Seat is the one that this peer plays.
	Seat int
	// Read returns this player's input. It is called once for each frame.
	Read func() I
	// Send carries a packet to the peer in a seat. Packets are under 1,000 bytes,
	// and may be lost, doubled or reordered. Send must not keep the slice.
	Send func(seat int, packet []byte)

	// Window is the most frames that may rest on predictions, up to 64. Past it
	// the session stalls. The default is 16, or above 60 Hz as many as last that long.
	Window int
}

// Session is rollback alone, for a game that brings its own transport and finds
// its own players. It has no goroutine and reads no clock. It is not safe for
// concurrent use, and in steady play it does not allocate.
//
// It reports a desync, and waits for a silent peer. Repair, leaving, joining, local players,
// large commands, Think and storing progress need a room: see the package netcode/peer.
type Session[S, I any] struct {
	core   *rollback.Session
	send   rollback.Send
	read   rollback.Read
	seats  int
	outbox *rollback.Outbox
	encode func(command any) ([]byte, error)

	events, announced []Event
	desync            error
}

// DesyncError reports that two peers came to different states from the same inputs.
type DesyncError struct {
	// Frame is the first checkpoint seen to differ. They are 10 frames apart.
	Frame Tick
	// Seat is the peer that disagrees with this one.
	Seat int
}

func (e *DesyncError) Error() string {
	return fmt.Sprintf("the state differs from seat %d's at frame %d: run netcode.SyncTest on the game", e.Seat, e.Frame)
}

// NewSession returns a session at frame 0. Its time starts with the first Advance.
func NewSession[S, I any](g Game[S, I], cfg SessionConfig[I]) (*Session[S, I], error) {
	r, err := g.compile()
	if err != nil {
		return nil, err
	}
	machine, err := r.machine(cfg.Setup)
	switch {
	case err != nil:
		return nil, err
	case cfg.Seat < 0 || cfg.Seat >= len(cfg.Setup.Players) || cfg.Setup.Players[cfg.Seat].Computer:
		return nil, fmt.Errorf("seat %d is not that of a person among the setup's %d players", cfg.Seat, len(cfg.Setup.Players))
	case cfg.Read == nil || cfg.Send == nil:
		return nil, errors.New("a session needs both Read and Send")
	case cfg.Window < 0 || cfg.Window > rollback.MaxWindow:
		return nil, fmt.Errorf("a window of %d frames is not from 1 to %d", cfg.Window, rollback.MaxWindow)
	}
	var input I
	outbox := new(rollback.Outbox)
	outbox.Open(map[int]int{0: cfg.Seat})
	s := &Session[S, I]{
		core:  rollback.New(rollback.Config{Machine: machine, Window: cfg.Window, Outbox: outbox}),
		seats: len(cfg.Setup.Players), outbox: outbox, encode: r.commands.encode,
		send: func(seat int, packet []byte) bool {
			cfg.Send(seat, packet)
			return true
		},
		read: func(buf []byte, _ int) []byte {
			input = cfg.Read()
			return r.input.Append(buf, &input)
		},
	}
	term := rollback.Term{Epoch: uint32(cfg.Setup.Seed ^ cfg.Setup.Seed>>32), Local: cfg.Seat}
	for seat, p := range cfg.Setup.Players {
		if !p.Computer {
			term.Players |= 1 << seat
		}
	}
	s.core.Begin(term)
	return s, nil
}

// Advance corrects wrong predictions, simulates the frames that are due, and sends
// packets. It returns when the next frame is due. Call it then, or more often; a
// late call catches up. now is a reading of any monotonic clock.
//
// Keep calling it for a moment after the match ends, so that the last inputs arrive.
func (s *Session[S, I]) Advance(now time.Duration) (next time.Duration) {
	next = s.core.Advance(now, s.read, s.send)
	certain, over := s.core.Sums.Base().Frame, s.core.ConfirmedWorld().Over != rollback.NotOver
	s.core.TakeMarks(certain, func(mark rollback.Mark) {
		for _, e := range mark.Announced {
			s.announced = append(s.announced, Event(e))
		}
	})
	if over && certain >= s.core.ConfirmedWorld().OverAt {
		s.outbox.Close(rollback.ErrEnded)
	}
	return next
}

// Send passes a command to the rules, in the next frame whose input is read. Here one can take
// up to 256 bytes. It fails for one that is larger, or comes too fast.
func (s *Session[S, I]) Send(now time.Duration, command any) (Delivery, error) {
	data, err := s.encode(command)
	if err != nil {
		return nil, err
	}
	if len(data) > rollback.MaxPacketData {
		return nil, fmt.Errorf("the %T takes %d bytes, and outside a room the limit is %d", command, len(data), rollback.MaxPacketData)
	}
	delivery, err := s.outbox.Post(now, 0, data)
	if err != nil {
		return nil, err
	}
	return delivery, nil
}

// Announced returns the events of [Frame.Announce] that have become certain since the last call.
func (s *Session[S, I]) Announced() (events []Event) {
	events, s.announced = s.announced, nil
	return events
}

// Receive takes a packet from the peer in a seat, and does not keep it. A packet
// that it returns an error for is ignored, and the session goes on.
func (s *Session[S, I]) Receive(now time.Duration, seat int, packet []byte) error {
	if seat < 0 || seat >= s.seats {
		return fmt.Errorf("the match has no seat %d", seat)
	}
	return s.core.Peers.Receive(now, seat, packet)
}

// State returns the newest state, which may rest on predictions. It is read-only,
// and valid until the next Advance.
func (s *Session[S, I]) State() *S { return valueOf[S](s.core.World().State) }

// Confirmed returns the newest state that rests on no prediction, and the number
// of frames that led to it. The state is valid for as long as that of State.
func (s *Session[S, I]) Confirmed() (*S, Tick) {
	return valueOf[S](s.core.ConfirmedWorld().State), Tick(s.core.Confirmed())
}

// Events returns those emitted since the last call, leaving out any that have
// waited for over 30 frames, or half a second if that is more. The slice is valid until the next call.
func (s *Session[S, I]) Events() []Event {
	s.events = s.events[:0]
	s.core.TakeEvents(func(e rollback.Event) { s.events = append(s.events, Event(e)) })
	return s.events
}

// Result returns how the match ended, once that is confirmed. A panic is no result:
// see [Session.Err].
func (s *Session[S, I]) Result() (_ Result, over bool) { return resultOf(s.core.ConfirmedWorld()) }

// Err returns a [*DesyncError] once a peer's checksum has differed, or an error
// once the game has panicked on a confirmed frame.
func (s *Session[S, I]) Err() error {
	if m, found := s.core.Sums.TakeMismatch(); found && s.desync == nil {
		s.desync = &DesyncError{Frame: Tick(m.Frame), Seat: m.Slot}
	}
	if w := s.core.ConfirmedWorld(); s.desync == nil && w.Over == rollback.Crashed {
		return fmt.Errorf("the game panicked in frame %d: %s", w.OverAt, w.Panic)
	}
	return s.desync
}

// SetInputDelay fixes the frames between reading an input and playing it, up to
// 15. If frames is negative the delay adapts to the network, as it does at first.
func (s *Session[S, I]) SetInputDelay(frames int) { s.core.Local.FixDelay(frames) }

// SessionStats describes a session so far.
type SessionStats struct {
	// Frame counts the frames simulated.
	Frame Tick
	// Rollbacks counts corrections, and RollbackFrames the frames that they
	// simulated again.
	Rollbacks, RollbackFrames int
	// Stalls counts the ticks spent waiting for a peer.
	Stalls     int
	InputDelay int
}

// Stats returns the session's counters.
func (s *Session[S, I]) Stats() SessionStats {
	c := s.core.Stats()
	return SessionStats{Tick(s.core.Frame()), c.Rollbacks, c.RollbackFrames, c.Stalls, s.core.Local.Delay()}
}
