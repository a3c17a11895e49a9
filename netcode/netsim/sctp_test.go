package netsim

import (
	"testing"
	"time"
)

var (
	badLine   = Network{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
	worseLine = Network{RTT: 250 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}
)

// meanTrip sends unreliable messages for 40 s, whatever waits, and returns how long they took.
func meanTrip(n Network, perSecond, bytes int) time.Duration {
	f := newFabric(n, 1)
	a := newAssociation(f, 0, 1)
	var total, count time.Duration
	for range 40 * perSecond {
		sent := f.now
		a.send(bytes, false, func() { total, count = total+f.now-sent, count+1 })
		f.advance(time.Second / time.Duration(perSecond))
	}
	return total / count
}

// In Chromium, a packet on every tick with a mouse's unacknowledged inputs queues for over
// a second on the worse line, and not on the better one. Few and small packets never do.
func TestLossMakesUnreliableMessagesQueue(t *testing.T) {
	for _, row := range []struct {
		line             Network
		perSecond, bytes int
		queues           bool
	}{{badLine, 60, 80, false}, {worseLine, 60, 140, true}, {worseLine, 20, 60, false}} {
		trip := meanTrip(row.line, row.perSecond, row.bytes)
		if queued := trip - row.line.RTT/2; row.queues && queued < 500*time.Millisecond || !row.queues && queued > 20*time.Millisecond {
			t.Errorf("%+v: a message took %v", row, trip)
		}
	}
}

func TestBothChannelsShareTheWindowAndTheUplink(t *testing.T) {
	const size, bandwidth = 500 << 10, 50_000
	f := newFabric(Network{RTT: 100 * time.Millisecond, Bandwidth: bandwidth}, 1)
	a := newAssociation(f, 0, 1)
	var bulk, small time.Duration
	a.send(size, true, func() { bulk = f.now })
	a.send(10, false, func() { small = f.now })
	f.advance(time.Minute)
	if least := size * time.Second / bandwidth; bulk < least || bulk > least*3/2 || small < least {
		t.Errorf("the large message came after %v, and the small one behind it after %v", bulk, small)
	}
}
