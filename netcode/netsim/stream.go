package netsim

import "time"

const (
	// socketRepeat is TCP's shortest wait before it sends a lost segment again.
	socketRepeat = 200 * time.Millisecond
	// socketOverhead is what IP, TCP, TLS and WebSocket add to a message.
	socketOverhead = 80
)

// stream is one direction of a socket. What is lost comes late, and holds up all that
// follows. It has no window, and so fills the uplink's queue if it is given enough.
type stream struct {
	net  *fabric
	path *path
	// queue has the messages that are yet to arrive. The first sent of them have left.
	queue            []segment
	sent             int
	sending, pumping bool
	closed           bool
}

type segment struct {
	bytes   int
	arrives time.Duration
	deliver func()
}

func (s *stream) send(bytes int, deliver func()) {
	if s.closed {
		return
	}
	if s.queue = append(s.queue, segment{bytes: bytes + socketOverhead, deliver: deliver}); !s.sending {
		s.upload()
	}
}

func (s *stream) upload() {
	const retry = 20 * time.Millisecond
	for s.sending = true; s.sent < len(s.queue) && !s.closed; s.sent++ {
		next := &s.queue[s.sent]
		wait, ok := s.net.upload(s.path, next.bytes)
		if !ok {
			s.net.after(retry, s.upload)
			return
		}
		for wait += s.net.trip(s.path); s.path.lose(&s.net.Network, s.net.rng); {
			wait += socketRepeat
		}
		if next.arrives = s.net.now + wait; !s.pumping {
			s.pumping = true
			s.net.after(wait, s.pump)
		}
	}
	s.sending = false
}

func (s *stream) pump() {
	for s.sent > 0 && !s.closed {
		next := s.queue[0]
		if s.path.cuts > 0 {
			s.net.after(socketRepeat, s.pump)
			return
		}
		if next.arrives > s.net.now {
			s.net.after(next.arrives-s.net.now, s.pump)
			return
		}
		s.queue, s.sent = s.queue[1:], s.sent-1
		next.deliver()
	}
	s.pumping = false
}
