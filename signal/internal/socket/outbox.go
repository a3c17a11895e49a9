package socket

import (
	"sync"
	"sync/atomic"
)

// MaxBacklog is how many bytes may wait for a client before it is cut off.
const MaxBacklog = 1 << 20

// message is an encoded message.
type message struct {
	data     []byte
	isBinary bool
}

// cost includes its place in the queue, so that tiny messages are bounded too.
func (m message) cost() int64 { return int64(len(m.data)) + 64 }

// outbox is a bounded queue of messages. Its goroutine exists only while there
// is something to send, so an idle socket pays nothing for it.
type outbox struct {
	// send waits for the network. If it reports false, the outbox stops.
	send    func(message) bool
	backlog atomic.Int64
	sender  sync.WaitGroup

	mu               sync.Mutex
	queue            []message
	sending, stopped bool
}

// add queues a message, or reports that it does not fit. The outbox then stops,
// since what follows a lost message would make no sense.
func (o *outbox) add(m message) (fits bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.stopped:
	case o.backlog.Load()+m.cost() > MaxBacklog:
		o.stopped, o.queue = true, nil
		return false
	default:
		o.queue = append(o.queue, m)
		o.backlog.Add(m.cost())
		if !o.sending {
			o.sending = true
			o.sender.Go(o.drain)
		}
	}
	return true
}

// flush takes no more messages, and waits until those that it has are sent.
func (o *outbox) flush() {
	o.mu.Lock()
	o.stopped = true
	o.mu.Unlock()
	o.sender.Wait()
}

func (o *outbox) drain() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for len(o.queue) > 0 {
		m := o.queue[0]
		o.queue[0], o.queue = message{}, o.queue[1:]
		o.mu.Unlock()
		sent := o.send(m)
		o.mu.Lock()
		o.backlog.Add(-m.cost())
		if !sent {
			o.stopped, o.queue = true, nil
		}
	}
	o.sending, o.queue = false, nil // A burst may have left it a large array.
}
