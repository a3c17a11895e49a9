package rollback

import "cmp"

// Tuning is in frames at 60 Hz. A faster game gets as many frames as last that long, so
// that it takes the same lines. A slower one keeps the counts.
const (
	// DefaultWindow is how many frames may rest on predictions.
	DefaultWindow = 16
	// windowMargin is the part of the window kept free for lost packets.
	windowMargin = 6
	// quietTicks is the time between packets while the input is steady.
	quietTicks = 3
	// restsPerSecond is the rate of packets in a game with commands, once nothing has happened for a second.
	restsPerSecond = 5

	// MaxDelay is the longest input delay.
	MaxDelay     = 15
	initialDelay = 2
	// comfortableDelay is the most that adapting picks while rollback can cover
	// the rest of the latency.
	comfortableDelay = 4

	// followerLag is the number of known frames that a follower keeps in hand.
	followerLag = 12
	// eventLife is how long an event waits to be taken. A hidden tab takes none, and must
	// not play them all when it comes back.
	eventLife = 30
)

// Frames returns how many of the match's frames stand for so many at 60 Hz.
func (m *Machine) Frames(at60Hz Frame) Frame { return max(at60Hz, (at60Hz*Frame(m.TickRate)+59)/60) }

// limits are the tuning that depends on the game.
type limits struct {
	// margin is the part of the window that is kept free for lost packets.
	window, margin        Frame
	quietTicks, restTicks Frame
}

// limits takes the window that is asked for, or 0.
func (m *Machine) limits(window Frame) limits {
	l := limits{cmp.Or(window, m.Frames(DefaultWindow)), m.Frames(windowMargin), m.Frames(quietTicks), m.Frames(quietTicks)}
	if m.Commands && window == 0 { // The window grows by two rests, so that one may be lost.
		l.restTicks = max(min(Frame(m.TickRate+restsPerSecond-1)/restsPerSecond, (MaxWindow-l.window)/2), l.quietTicks)
		l.window = min(l.window+2*l.restTicks, MaxWindow)
	}
	return l
}
