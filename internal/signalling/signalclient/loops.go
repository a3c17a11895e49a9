package signalclient

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func (c *Client) readLoop() {
	defer close(c.inbox)
	var snapshots proto.Assembler
	for {
		data, isBinary, err := c.socket.read()
		if err != nil {
			c.end(errLost)
			return
		}
		c.heard.Add(1)
		m, err := proto.Decode(data, isBinary)
		if err == nil && m.Chunk != nil {
			c.post(&proto.Message{Ack: true})
			m.Snapshot, err = snapshots.Add(m.Chunk, true)
		}
		if err != nil {
			m.Error = errGarbled
		}
		if m.Error != nil {
			c.end(m.Error)
			return
		}
		c.dispatch(&m)
	}
}

func (c *Client) dispatch(m *proto.Message) {
	switch {
	case m.Ping:
		c.post(&proto.Message{Pong: true})
	case m.Ack:
		c.outbox.ack()
	case m.Warning != nil && c.warn != nil:
		c.warn(m.Warning)
	case m.Challenge != nil, m.Welcome, m.Reply != nil:
		select {
		case c.answers <- *m:
		default:
			c.end(errGarbled)
		}
	case m.Relay != nil:
		select {
		case c.inbox <- m.Live:
		default:
		}
	case m.Live != proto.Live{}: // Anything else is from a newer server.
		select {
		case c.inbox <- m.Live:
		case <-c.done:
		}
	}
}

func (c *Client) writeLoop() {
	defer close(c.outbox.finished)
	for {
		next, ok := c.outbox.next(c.done)
		if !ok {
			c.end(errClosed)
			return
		}
		if c.socket.write(next.data, next.isBinary) != nil {
			return // The reader ends the client, once it has read any reason that the server gave.
		}
	}
}

// watch ends the client when the server has missed two heartbeats. It counts
// ticks, not time, so that waking from sleep is not mistaken for silence.
func (c *Client) watch(heartbeat time.Duration) {
	const missesAllowed = 2
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for misses := 0; misses < missesAllowed; misses++ {
		before := c.heard.Load()
		select {
		case <-c.done:
			return
		case <-ticker.C:
		}
		if c.heard.Load() != before {
			misses = -1
		} else {
			c.post(&proto.Message{Ping: true})
		}
	}
	c.end(errLost)
}

// checkTimeout is how long [Client.Check] waits.
const checkTimeout = 3 * time.Second

// Check ends the client unless the server answers within three seconds. Call it
// when the network may have changed, to learn of that sooner than by heartbeats.
// It does not block.
func (c *Client) Check() {
	before := c.heard.Load()
	c.post(&proto.Message{Ping: true})
	time.AfterFunc(checkTimeout, func() {
		if c.heard.Load() == before {
			c.end(errLost)
		}
	})
}
