package rtc

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// maxCandidates bounds the candidates of one attempt, in each direction.
const maxCandidates = 64

// link is the succession of peer connections to one member. A broken one is
// replaced rather than restarted: that also cures a failure of DTLS or SCTP,
// and the room repeats whatever was lost with it.
type link struct {
	mesh *Mesh
	peer proto.Peer

	// These are shared with the mesh.
	wanted   atomic.Bool
	opened   atomic.Pointer[attempt]
	inbox    chan signal
	rewanted chan struct{} // wanted has changed
	hurry    chan struct{} // the server is back

	// The rest belongs to the link's goroutine.
	attempt  *attempt // nil between attempts
	number   uint32   // of the latest attempt
	began    time.Time
	early    []signal // candidates that came before their description
	route    ui.Route
	patience time.Duration
	// streak counts the offers since a connection last proved steady.
	streak int
	alarm  *time.Timer
	// expiry is when a link that we no longer want ends. It is zero for one that
	// only the far end ever wanted, which lasts as long as it works.
	expiry time.Time
}

// attempt is one peer connection.
type attempt struct {
	conn       conn
	candidates chan string
	changed    chan struct{}
	state      state
	described  bool // the far description is known
	added      int  // far candidates
}

func newLink(m *Mesh, peer proto.Peer) *link {
	return &link{
		mesh: m, peer: peer, route: ui.Relay, patience: m.timing.connect,
		inbox:    make(chan signal, 2*maxCandidates),
		rewanted: make(chan struct{}, 1),
		hurry:    make(chan struct{}, 1),
	}
}

func (l *link) run(ctx context.Context) {
	l.alarm = time.NewTimer(l.patience)
	defer l.alarm.Stop()
	defer l.hangUp()
	for {
		var candidates chan string
		var changed chan struct{}
		if l.attempt != nil {
			candidates, changed = l.attempt.candidates, l.attempt.changed
		}
		select {
		case <-ctx.Done():
			return
		case s := <-l.inbox:
			l.signalled(ctx, s)
		case candidate := <-candidates:
			l.send(signal{Attempt: l.number, Candidate: candidate})
		case <-changed:
			l.changed(ctx)
		case <-l.rewanted:
			l.reconsider()
		case <-l.hurry:
			l.patience, l.streak = l.mesh.timing.connect, l.streak/2
			if !l.works() {
				l.alarm.Reset(0)
			}
		case <-l.alarm.C:
			if l.unused() && l.mesh.retire(l) {
				return
			}
			l.maintain(ctx)
		}
	}
}

func (l *link) offers() bool { return l.mesh.config.Self.ID < l.peer.ID }

func (l *link) works() bool { return l.attempt != nil && l.attempt.state == open }

func (l *link) unused() bool {
	if l.wanted.Load() || l.attempt != nil && !l.mesh.online.Load() {
		return false
	}
	return !l.works() || !l.expiry.IsZero() && time.Now().After(l.expiry)
}

func (l *link) reconsider() {
	if !l.wanted.Load() {
		l.expiry = time.Now().Add(l.mesh.timing.linger)
		return
	}
	l.expiry = time.Time{}
	if l.attempt == nil {
		l.alarm.Reset(0)
	}
}

// maintain does what is due when the alarm rings.
func (l *link) maintain(ctx context.Context) {
	switch {
	case l.works():
		if time.Since(l.began) >= l.mesh.timing.maxConnect {
			l.streak = 0
		}
		l.survey(ctx)
	case !l.mesh.online.Load():
		l.alarm.Reset(l.patience)
	case l.offers():
		l.offer(ctx)
	default:
		l.send(signal{Knock: true})
		l.backOff()
	}
}

func (l *link) backOff() {
	l.alarm.Reset(l.patience)
	l.patience = min(2*l.patience, l.mesh.timing.maxConnect)
}

func (l *link) signalled(ctx context.Context, s signal) {
	switch {
	case s.Knock:
		// A knock just after an offer has crossed it.
		if l.offers() && time.Since(l.began) >= l.mesh.timing.retry {
			l.expiry = time.Time{}
			l.offer(ctx)
		}
	case s.Offer != "":
		if !l.offers() && s.Attempt > l.number {
			l.expiry = time.Time{}
			l.answer(ctx, s)
		}
	case s.Answer != "":
		if l.offers() && s.Attempt == l.number && l.attempt != nil && !l.attempt.described {
			l.described(ctx, l.attempt.conn.accept(ctx, s.Answer))
		}
	default:
		l.candidate(ctx, s)
	}
}

// rest returns the least time from one offer to the next. Chrome gives a page 500 peer
// connections unless it happens to collect the old ones, and a link that keeps failing must
// not use them up: it makes about 40 in a day.
func (l *link) rest() time.Duration {
	const free, maxDoublings = 4, 12
	if l.streak < free {
		return 0
	}
	return l.mesh.timing.retry << min(l.streak-free, maxDoublings)
}

func (l *link) offer(ctx context.Context) {
	if wait := l.rest() - time.Since(l.began); wait > 0 {
		l.alarm.Reset(min(wait, l.mesh.timing.maxConnect))
		return
	}
	l.streak++
	l.backOff()
	if !l.begin(l.mesh.attempts.Add(1)) {
		return
	}
	sdp, err := l.attempt.conn.offer(ctx)
	if err != nil {
		l.hangUp()
		return
	}
	l.send(signal{Attempt: l.number, Offer: sdp})
}

func (l *link) answer(ctx context.Context, s signal) {
	l.alarm.Reset(l.patience)
	if !l.begin(s.Attempt) {
		return
	}
	sdp, err := l.attempt.conn.answer(ctx, s.Offer)
	if err == nil {
		l.send(signal{Attempt: l.number, Answer: sdp})
	}
	l.described(ctx, err)
}

// begin replaces the current attempt. It fails where WebRTC is switched off.
func (l *link) begin(number uint32) bool {
	l.hangUp()
	l.number, l.began = number, time.Now()
	a := &attempt{candidates: make(chan string, maxCandidates), changed: make(chan struct{}, 1)}
	network := l.mesh.network.Load()
	var err error
	a.conn, err = l.mesh.dial(connConfig{
		servers:   network.Servers,
		relayOnly: network.RelayOnly || !slices.Contains(*l.mesh.trusted.Load(), l.peer),
		onCandidate: func(candidate string) {
			if candidate != "" {
				offer(a.candidates, candidate)
			}
		},
		onChange:  func() { nudge(a.changed) },
		onMessage: func(data []byte) { l.mesh.config.Receive(l.peer, data) },
	})
	if err == nil {
		l.attempt = a
	}
	return err == nil
}

// described takes the outcome of setting the far description.
func (l *link) described(ctx context.Context, err error) {
	if err != nil {
		l.hangUp()
		return
	}
	l.attempt.described = true
	early := l.early
	l.early = nil
	for _, s := range early {
		l.candidate(ctx, s)
	}
}

func (l *link) candidate(ctx context.Context, s signal) {
	switch a := l.attempt; {
	case s.Attempt < l.number:
	case s.Attempt > l.number || a == nil || !a.described:
		if len(l.early) == maxCandidates {
			l.early = l.early[1:]
		}
		l.early = append(l.early, s)
	case a.added < maxCandidates:
		a.added++
		_ = a.conn.addCandidate(ctx, s.Candidate) // One that is unusable leaves the others.
	}
}

func (l *link) changed(ctx context.Context) {
	a := l.attempt
	before := a.state
	if a.state = a.conn.state(); a.state == before {
		return
	}
	switch a.state {
	case open:
		l.opened.Store(a)
		l.patience = l.mesh.timing.connect
		l.survey(ctx)
	case closed:
		l.hangUp()
	case connecting, interrupted:
		l.setRoute(ui.Relay)
	}
	if before == open {
		l.alarm.Reset(l.mesh.timing.retry)
	}
}

// survey looks up the route, which a browser may change while the link is open.
func (l *link) survey(ctx context.Context) {
	l.setRoute(l.attempt.conn.route(ctx))
	l.alarm.Reset(l.mesh.timing.survey)
}

func (l *link) hangUp() {
	if l.attempt == nil {
		return
	}
	l.opened.Store(nil)
	l.attempt.conn.close()
	l.attempt = nil
	l.setRoute(ui.Relay)
}

func (l *link) setRoute(route ui.Route) {
	if route != l.route {
		l.route = route
		l.mesh.config.Route(l.peer, route)
	}
}

func (l *link) send(s signal) { l.mesh.config.Signal(l.peer, s.encode()) }
