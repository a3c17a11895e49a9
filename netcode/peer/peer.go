package peer

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/rig"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Peer is one member of a room.
//
// Its methods are safe for concurrent use, and all but [Peer.Leave] and [Peer.Rename]
// return without waiting for the network, so they may be called from a JavaScript
// callback. The game's functions, read and draw run one at a time, on any
// goroutine, and must call none of the peer's methods but [Peer.Send].
type Peer[S, I any] struct {
	invite               proto.Link
	resumeToken          string
	secret, accountToken string
	keeping              *keeping
	door                 *door
	changed              chan struct{}
	stop                 context.CancelFunc
	stopped              chan struct{} // closed when the server has been told all

	mu      sync.Mutex
	member  *room.Member[S, I]
	read    func(state *S, seat, local int) I
	network *network
	clock   clock
	strain  strain
	thinker thinker
	next    time.Duration // when the room wants its next Tick
	phase   ui.Phase
	// refusal is why the server won't have this member back. It waits for the
	// end of the match, which needs no server.
	refusal *ui.Problem
	problem *ui.Problem
	leaving bool
	ended   bool
}

// Join enters the room in a link, such as "https://example.com/#ACFH-JKMQ-RTWX".
// Given only a server's URL it creates a room, whose invite is [Peer.Link].
//
// The peer calls read once a tick for the input of each seat that it plays. A nil
// read presses nothing, and the game's Computer makes a bot.
//
// Join returns once the server has let the peer in; the context bounds only
// that. A refusal is a [*ui.Problem]. End the stay with [Peer.Leave] or
// [Peer.Close].
func Join[S, I any](ctx context.Context, game netcode.Game[S, I], link string, read func(state *S, seat int) I, opts Options) (*Peer[S, I], error) {
	key, err := room.GameKey(game)
	if err != nil {
		return nil, err
	}
	if err := game.CheckArithmetic(); err != nil {
		return nil, err
	}
	life := proto.Life(random() | 1)
	p := &Peer[S, I]{changed: make(chan struct{}, 1), stopped: make(chan struct{}), network: &network{}, keeping: newKeeping(game, opts.Progress)}
	if p.thinker.think = opts.Think; opts.Think == nil {
		p.thinker.think = func(_ context.Context, question []byte) ([]byte, error) { return netcode.Think(game, question) }
	}
	if read != nil {
		p.read = func(state *S, seat, _ int) I { return read(state, seat) }
	}
	door, err := newDoor(link, key, life, opts)
	if err != nil {
		return nil, explain(err)
	}
	rigged := rig.From(ctx)
	p.member, err = room.New(room.Config[S, I]{
		Game: game, Life: life, Token: door.join.Token, Seed: random(), Spectate: true, Store: opts.Results,
		Progress: p.keeping, Continue: opts.Continue,
		Read: p.readLocal, Network: p.network, CorruptAt: rigged.CorruptAt, Lenient: rigged.Lenient,
	})
	if err != nil {
		return nil, err
	}
	rigged.Tools, p.strain.lenient = tools[S, I]{p}, rigged.Lenient
	door.warn, door.loggedIn, door.join.Needs = p.warned, p.keeping.loggedIn, game.WithDefaults().MinPlayers
	first, err := door.enter(ctx)
	if err != nil {
		return nil, explain(err)
	}
	p.invite, p.resumeToken, p.secret, p.accountToken, p.door = door.link, door.join.Token, opts.Secret, door.opts.AccountToken, door

	p.mu.Lock()
	defer p.mu.Unlock()
	ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
	p.clock.start(game.WithDefaults().TickRate, p.Wake)
	p.startNetwork(proto.Peer{ID: first.joined.ID, Life: life}, opts)
	if !door.join.Spectates {
		_ = p.member.Do(0, ui.Command{Do: ui.Sit}) // That is refused only to one who must watch.
	}
	p.connected(0, first)
	p.advance()
	go p.stayConnected(ctx, door, first)
	return p, nil
}

// SetRead replaces the function that [Join] was given with one that is also told whose input
// to return, as a [ui.Member.Local]. It is for machines with several players: see [ui.AddLocal].
func (p *Peer[S, I]) SetRead(read func(state *S, seat, local int) I) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.read = read
}

func (p *Peer[S, I]) readLocal(state *S, seat, local int) (input I) {
	if p.read != nil {
		input = p.read(state, seat, local)
	}
	return input
}

// Link returns the room's invite.
func (p *Peer[S, I]) Link() string { return p.invite.String() }

// ResumeToken returns the secret that gets this member's place back after a
// crash or a reload: see [Options.ResumeToken].
func (p *Peer[S, I]) ResumeToken() string { return p.resumeToken }

// Changed returns a channel that receives whenever [Peer.View] may have changed,
// and four times a second in any case. Changes that nobody has received yet
// merge into one. It is closed after the last, when the peer has ended.
func (p *Peer[S, I]) Changed() <-chan struct{} { return p.changed }

// View returns what the menus should show. Once the peer has ended, its phase
// is Home, or else Failed with the Problem that ended it.
func (p *Peer[S, I]) View() ui.View {
	p.mu.Lock()
	defer p.mu.Unlock()
	view, kept := p.member.View(), p.keeping.Status()
	view.OtherProgressAtMs, view.ProgressUnsent = kept.Other, kept.Unsent
	if p.ended {
		view.Phase, view.Problem, view.Online, view.Pause = p.phase, p.problem, false, nil
	}
	return view
}

// Status returns the peer's state in numbers.
func (p *Peer[S, I]) Status() ui.Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := p.member.Status()
	if p.ended {
		status.Phase = p.phase
	}
	return status
}

var errEnded = words.Error("failure.ended")

// Do carries out a command, which counts as a change for [Peer.Changed]. It refuses
// commands that come faster than the others can take them. The error is a sentence
// for the player.
func (p *Peer[S, I]) Do(command ui.Command) error {
	err := errEnded
	p.enter(func(now time.Duration) {
		if err = nil; command.Do == ui.ChooseProgress {
			p.keeping.Choose(command.Value != 0)
		} else {
			err = p.member.Do(now, command)
		}
		p.announce()
	})
	return err
}

// Scene calls draw with the match as it is now, and reports whether there is
// one. The simulation waits while draw runs.
func (p *Peer[S, I]) Scene(draw func(*ui.Scene[S])) bool {
	p.Wake()
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.ended && p.member.Scene(p.clock.now(), draw)
}

// Replay returns the current or latest match as a file for [netcode.OpenReplay],
// or nil if there has been none.
func (p *Peer[S, I]) Replay() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.member.Replay()
}

// DesyncReport returns a JSON account of the latest desync, or nil if there has
// been none.
func (p *Peer[S, I]) DesyncReport() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.member.DesyncReport()
}

// Trace returns the latest 1,000 lines of the room's log, oldest first: this member's
// roles, terms, routes and repairs. Each line starts with its number and its time. The
// rest is for people to read, and may change. It has no name, chat, token or address.
func (p *Peer[S, I]) Trace() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.member.Trace())
}

// FrameTime returns how much of a recent tick went into simulating, rolling
// back and networking, on average.
func (p *Peer[S, I]) FrameTime() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.clock.frameTime
}

// Wake does whatever is due. The peer has its own timer, so this is needed only
// where timers are throttled: in a hidden tab, call it every few milliseconds
// on a message from a worker.
func (p *Peer[S, I]) Wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch now := p.clock.now(); {
	case p.ended || now < p.clock.due:
	case p.phase == ui.Playing && now < min(p.next, p.clock.refreshDue()):
		p.network.impairment.release(now) // Held packets too wait for the tick.
		p.sleep(now)
	default:
		p.advance()
	}
}

// leaveTimeout is a little above the time that the room gives itself.
const leaveTimeout = 4 * time.Second

// Leave says goodbye, gives up this member's place, and ends the peer. It blocks
// until the others have heard, for a few seconds at most. A player who leaves a match forfeits it.
// Afterwards [ui.View.ResultsUnsent] and [ui.View.ProgressUnsent] say what the server still lacks.
func (p *Peer[S, I]) Leave() {
	p.enter(func(now time.Duration) {
		if !p.leaving {
			p.leaving = true
			p.member.Leave(now)
		}
	})
	defer time.AfterFunc(leaveTimeout, p.Close).Stop()
	<-p.stopped
	p.sendProgress()
}

// Close ends the peer without a goodbye, as a crash would. The room keeps this
// member's place for a while: see [Options.ResumeToken].
func (p *Peer[S, I]) Close() {
	p.enter(func(time.Duration) { p.end(nil) })
}

// explain turns the server's refusal into the public kind of error.
func explain(err error) error {
	if refusal, ok := errors.AsType[*proto.Error](err); ok {
		return problemOf(refusal)
	}
	return err
}

func problemOf(refusal *proto.Error) *ui.Problem {
	return &ui.Problem{Code: string(refusal.Code), Text: refusal.Error()}
}

func random() uint64 {
	var b [8]byte
	rand.Read(b[:])
	return binary.LittleEndian.Uint64(b[:])
}
