package peer

import (
	"context"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
)

// Send passes a command to the rules, for the player at this machine whose [ui.Member.Local] is
// local. That is 0 for the first. A player's commands land in order, each exactly once.
//
// It fails outside a match, for a value that is not of [netcode.Game.Commands] or is too large, and
// for one that comes too fast. It alone may be called from read and draw too.
func (p *Peer[S, I]) Send(local int, command any) (netcode.Delivery, error) {
	return p.member.Send(p.clock.now(), local, command)
}

// Autoplay has the game's Think send this machine's players' commands, as for a bot, or no longer.
func (p *Peer[S, I]) Autoplay(on bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.member.Autoplay(on)
}

// thinker is the work on a room's question.
type thinker struct {
	think    func(context.Context, []byte) ([]byte, error)
	question *room.Question
	stop     context.CancelFunc
}

// followQuestion takes the one that is open now, or nil, and works on it away from the lock.
func (p *Peer[S, I]) followQuestion(q *room.Question) {
	t := &p.thinker
	if q == t.question {
		return
	}
	if t.question != nil {
		t.stop()
	}
	if t.question = q; q != nil {
		var ctx context.Context
		ctx, t.stop = context.WithCancel(context.Background())
		go p.think(ctx, q)
	}
}

func (p *Peer[S, I]) think(ctx context.Context, q *room.Question) {
	command, err := p.thinker.think(ctx, q.Data)
	p.enter(func(now time.Duration) { p.member.Answer(now, q, command, err) })
}
