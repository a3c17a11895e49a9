package flow

import (
	"testing"
	"time"
)

// sender has a window, and without end to send.
type sender struct {
	Window
	flight, delivered int
}

// share runs senders through one uplink for 20 s. It returns the longest wait for it.
func share(bytesPerSecond int, rtt time.Duration, senders ...*sender) (longest time.Duration) {
	type ack struct {
		to       *sender
		bytes    int
		sent, at time.Duration
	}
	var acks []ack
	var busyUntil time.Duration
	for now := time.Duration(0); now < 20*time.Second; now += time.Millisecond {
		for ; len(acks) > 0 && acks[0].at <= now; acks = acks[1:] {
			a := acks[0]
			a.to.flight, a.to.delivered = a.to.flight-a.bytes, a.to.delivered+a.bytes
			a.to.Acked(a.bytes, now-a.sent, true)
		}
		for _, s := range senders {
			for ; s.flight < s.Size(); s.flight += s.Chunk() {
				longest = max(longest, busyUntil-now)
				busyUntil = max(busyUntil, now) + time.Duration(s.Chunk())*time.Second/time.Duration(bytesPerSecond)
				acks = append(acks, ack{s, s.Chunk(), now, busyUntil + rtt})
			}
		}
	}
	return longest
}

func TestFillsTheLineButNotItsQueue(t *testing.T) {
	for _, rate := range []int{62_500, 250_000, 1_000_000} {
		for _, rtt := range []time.Duration{10 * time.Millisecond, 100 * time.Millisecond} {
			s := &sender{Window: NewWindow(Foreground)}
			if longest := share(rate, rtt, s); s.delivered < 19*rate || longest > 150*time.Millisecond {
				t.Errorf("at %d B/s and %v it delivered %d B/s, and queued for up to %v", rate, rtt, s.delivered/20, longest)
			}
		}
	}
}

func TestBackgroundYields(t *testing.T) {
	first, second := &sender{Window: NewWindow(Foreground)}, &sender{Window: NewWindow(Background)}
	if share(250_000, 100*time.Millisecond, first, second); first.delivered < 4*second.delivered {
		t.Errorf("they delivered %d and %d bytes", first.delivered, second.delivered)
	}
}

func TestLongerWayIsNotTakenForAQueue(t *testing.T) {
	s := &sender{Window: NewWindow(Foreground)}
	s.Acked(0, 10*time.Millisecond, false)
	if share(62_500, 200*time.Millisecond, s); s.delivered < 15*62_500 {
		t.Errorf("it delivered %d B/s", s.delivered/20)
	}
}
