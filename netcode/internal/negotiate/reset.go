package negotiate

import "time"

// ResetTimeout is how long the other side has to answer a Reset.
const ResetTimeout = 10 * time.Second

// Reset aborts whatever a link was doing. It has one message: the side that
// receives it first echoes it, and two that cross answer each other. Once a side
// has sent and received one, nothing older is left in flight towards it.
type Reset struct {
	pending  bool
	deadline time.Duration
}

// Start begins a Reset, and reports whether to send its message.
func (r *Reset) Start(now time.Duration) (send bool) {
	if r.pending {
		return false
	}
	r.pending, r.deadline = true, now+ResetTimeout
	return true
}

// Receive completes the Reset, and reports whether to echo the message. The caller
// then clears every other negotiation on the link.
func (r *Reset) Receive() (echo bool) {
	echo = !r.pending
	*r = Reset{}
	return echo
}

// Pending reports whether this side waits for an answer. Until it comes, every
// other message is stale and must be dropped.
func (r *Reset) Pending() bool { return r.pending }

// Expired reports whether the answer is overdue.
func (r *Reset) Expired(now time.Duration) bool { return r.pending && now >= r.deadline }
