package peer

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The wait before each try to reconnect doubles from the first to the longest.
const (
	firstBackOff   = 200 * time.Millisecond
	longestBackOff = 5 * time.Second
)

// stayConnected passes on what the server says, and connects again whenever the
// socket is lost. Waiting happens here, away from the lock, so that it never
// costs the match a frame.
func (p *Peer[S, I]) stayConnected(ctx context.Context, door *door, a admission) {
	defer close(p.stopped)
	backOff := firstBackOff
	for {
		began := time.Now()
		p.listen(ctx, a)
		if time.Since(began) > longestBackOff {
			backOff = firstBackOff
		}
		for err := error(a.client.Err()); err != nil; a, err = door.enter(ctx) {
			p.disconnected(err)
			// The jitter spreads out the clients of a server that restarts.
			select {
			case <-time.After(backOff/2 + rand.N(backOff/2)):
			case <-ctx.Done():
				return
			}
			backOff = min(2*backOff, longestBackOff)
		}
		p.enter(func(now time.Duration) { p.connected(now, a) })
	}
}

// listen returns once the client has ended.
func (p *Peer[S, I]) listen(ctx context.Context, a admission) {
	defer context.AfterFunc(ctx, a.client.Close)()
	for msg := range a.client.Receive() {
		p.fromServer(msg)
	}
}

func (p *Peer[S, I]) connected(now time.Duration, a admission) {
	p.refusal = nil
	p.network.setServer(a.client, a.ice)
	p.member.FromServer(now, proto.Live{Joined: a.joined})
	p.announce()
}

// disconnected takes the cause of a lost connection, or of a failure to make one.
func (p *Peer[S, I]) disconnected(cause error) {
	p.enter(func(now time.Duration) {
		if p.network.server != nil {
			p.network.setServer(nil, nil)
			p.member.ServerLost(now)
			p.announce()
		}
		refusal, ok := errors.AsType[*proto.Error](cause)
		switch {
		case !ok || refusal.Retry || p.leaving:
		case refusal.EndsStay():
			p.end(problemOf(refusal))
		default:
			p.refusal = problemOf(refusal)
		}
	})
}

// warned hears that the server has dropped something to stay within a limit. It
// says so every few seconds for as long as that lasts, and once is enough.
func (p *Peer[S, I]) warned(warning *proto.Error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.ContainsFunc(p.member.View().Notices, func(n ui.Notice) bool { return n.Text == warning.Error() }) {
		p.member.Notify(warning.Error())
	}
}
