// Package signalclient is the client's end of the signalling socket, natively
// and in a browser.
//
// [Dial] passes the connection stage; one of [Client.Guest], [Client.Register],
// [Client.Login] and [Client.Resume] passes the authentication stage; then
// [Client.Send] and [Client.Receive] carry live messages. A Client is one socket,
// and does not reconnect.
//
// Every error is a *proto.Error, or that of the context. Methods that take a
// context block, so they must not be called from a JavaScript callback.
package signalclient

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
)

const (
	dialTimeout   = 10 * time.Second
	inboxLength   = 256
	closeNormally = 1000
)

// socket is a WebSocket. One goroutine may read while another writes.
type socket interface {
	read() (data []byte, isBinary bool, err error)
	write(data []byte, isBinary bool) error
	// close sends a close frame if it can, and ends pending reads and writes.
	close(code int)
}

// Options say where to connect.
type Options struct {
	// Server is the server's URL, or a whole invite.
	Server string
	// Room is the code of the room to join. It is empty for a new room.
	Room   string
	Secret string
	// Warn, if set, hears of what the server dropped to stay within a limit. It
	// must not block.
	Warn func(*proto.Error)
}

// Client is a connection to the server. It is safe for concurrent use.
type Client struct {
	socket socket
	warn   func(*proto.Error)
	policy proto.Policy
	room   string
	name   string // once logged in

	outbox  *outbox
	inbox   chan proto.Live
	asking  sync.Mutex         // held for an exchange
	answers chan proto.Message // the server's side of an exchange
	heard   atomic.Uint64      // counts messages from the server

	ending sync.Once
	err    *proto.Error
	done   chan struct{} // closed once err is set
}

// Dial connects to a server and passes its challenge. The context bounds only that.
func Dial(ctx context.Context, opts Options) (*Client, error) {
	link, err := opts.link()
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	c, err := connect(limited, link, opts)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil && limited.Err() != nil {
		return nil, unreachable(link.Server, words.Say("client.no-answer"))
	}
	return c, err
}

func (o Options) link() (proto.Link, error) {
	link, err := proto.ParseLink(o.Server)
	if err != nil || link.Server == "" {
		return link, errNoServer
	}
	if o.Room != "" {
		link.Room, err = proto.ParseCode(o.Room)
	}
	return link, err
}

func connect(ctx context.Context, link proto.Link, opts Options) (*Client, error) {
	s, err := open(ctx, link)
	if err != nil {
		return nil, err
	}
	c := &Client{
		socket: s, room: link.Room, warn: opts.Warn, outbox: newOutbox(),
		inbox: make(chan proto.Live, inboxLength), answers: make(chan proto.Message, 1), done: make(chan struct{}),
	}
	go c.readLoop()
	go c.writeLoop()
	if err := c.handshake(ctx, opts.Secret); err != nil {
		c.end(errClosed)
		return nil, err
	}
	return c, nil
}

func (c *Client) handshake(ctx context.Context, secret string) error {
	m, err := c.exchange(ctx, proto.Message{Hello: &proto.Hello{App: proto.App, Version: proto.Version}})
	if err != nil {
		return err
	}
	challenge := m.Challenge
	if challenge == nil || challenge.HeartbeatMS <= 0 {
		return errGarbled
	}
	c.policy = challenge.Policy
	if !c.policy.Secret {
		secret = "" // One that is left over from another server does no harm.
	} else if strings.TrimSpace(secret) == "" {
		return errSecretNeeded
	}
	if m, err = c.exchange(ctx, proto.Message{Answer: prove(proto.ToConnect, secret, challenge.Salt)}); err != nil {
		return err
	}
	if !m.Welcome {
		return errGarbled
	}
	go c.watch(time.Duration(challenge.HeartbeatMS) * time.Millisecond)
	return nil
}

func prove(purpose proto.Purpose, secret string, serverSalt []byte) *proto.Answer {
	salt := make([]byte, proto.SaltBytes)
	rand.Read(salt)
	return proto.Prove(purpose, strings.TrimSpace(secret), serverSalt, salt)
}

// exchange sends a message and waits for its answer. Giving up ends the client,
// since the late answer would be taken for that of the next message.
func (c *Client) exchange(ctx context.Context, m proto.Message) (proto.Message, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	c.post(&m)
	select {
	case answer := <-c.answers:
		return answer, nil
	case <-ctx.Done():
		c.end(errLost)
		return proto.Message{}, ctx.Err()
	case <-c.done:
	}
	select {
	case answer := <-c.answers: // It came just before the end.
		return answer, nil
	default:
		return proto.Message{}, c.err
	}
}

// Policy returns what the server allows.
func (c *Client) Policy() proto.Policy { return c.policy }

// Send queues a message and reports whether it did. It never blocks. When the
// queue is long a Relay is dropped; any other message that does not fit ends the
// client. Send keeps the data of a Snapshot, which leaves behind other traffic.
// A Join is for the room that was dialled.
func (c *Client) Send(msg proto.Live) bool {
	switch {
	case c.Err() != nil,
		msg.Relay != nil && len(msg.Relay.Data) > proto.MaxRelayBytes,
		msg.Snapshot != nil && len(msg.Snapshot.Data) > proto.MaxSnapshotBytes:
		return false
	case msg.Snapshot != nil:
		c.outbox.addSnapshot(msg.Snapshot)
		return true
	case msg.Join != nil:
		msg.Join = new(*msg.Join)
		msg.Join.Room = c.room
	}
	return c.post(&proto.Message{Live: msg})
}

// Rooms returns a page of a game's public rooms, counted from 0.
func (c *Client) Rooms(ctx context.Context, game string, page int) (*proto.RoomList, error) {
	reply, err := c.Ask(ctx, proto.Request{Do: proto.Rooms, Game: game, Page: page})
	switch {
	case err != nil:
		return nil, err
	case reply.RoomList == nil:
		return nil, errGarbled
	}
	return reply.RoomList, nil
}

// History returns how the account that is logged in has fared in a game.
func (c *Client) History(ctx context.Context, gameID string) (*proto.History, error) {
	reply, err := c.Ask(ctx, proto.Request{Do: proto.Matches, Game: gameID})
	switch {
	case err != nil:
		return nil, err
	case reply.History == nil:
		return nil, errGarbled
	}
	return reply.History, nil
}

// Ladder returns a game's, with the place of any account that is logged in.
func (c *Client) Ladder(ctx context.Context, gameID string) (*proto.Ladder, error) {
	reply, err := c.Ask(ctx, proto.Request{Do: proto.Ranks, Game: gameID})
	switch {
	case err != nil:
		return nil, err
	case reply.Ladder == nil:
		return nil, errGarbled
	}
	return reply.Ladder, nil
}

func (c *Client) post(m *proto.Message) bool {
	queued := c.outbox.add(m)
	if !queued && m.Relay == nil {
		go c.end(errLost)
	}
	return queued
}

// Receive returns the channel of live messages. It is closed when the client has
// ended; a Live.Error from the server is then what [Client.Err] returns. Relays
// that find the channel full are dropped.
func (c *Client) Receive() <-chan proto.Live { return c.inbox }

// Err returns why the client ended, or nil while it lives.
func (c *Client) Err() *proto.Error {
	select {
	case <-c.done:
		return c.err
	default:
		return nil
	}
}

// Close sends what is queued, apart from snapshots, and hangs up. It waits for a
// second at most.
func (c *Client) Close() {
	c.outbox.finish()
	patience := time.NewTimer(time.Second)
	defer patience.Stop()
	select {
	case <-c.outbox.finished:
	case <-patience.C:
		c.end(errClosed)
	}
}

// Drop ends the client as a lost connection would, so that the server expects it back.
func (c *Client) Drop() { c.end(errLost) }

// end records the first cause, and closes the socket.
func (c *Client) end(cause *proto.Error) {
	c.ending.Do(func() {
		c.err = cause
		close(c.done)
		if cause.Retry {
			c.socket.close(proto.CloseToReconnect)
		} else {
			c.socket.close(closeNormally)
		}
	})
}
