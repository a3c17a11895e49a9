package peer

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// enter is the one door into the room, for packets and commands alike. It runs
// event under the lock unless the peer has ended, and lets the room act on it.
func (p *Peer[S, I]) enter(event func(now time.Duration)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	now := p.clock.now()
	event(now)
	p.clock.busy += p.clock.now() - now
	if !p.ended {
		p.advance()
	}
}

// advance does what is due, and sets the timer for what is next.
func (p *Peer[S, I]) advance() {
	now := p.clock.now()
	impairment := &p.network.impairment
	impairment.release(now)
	next := impairment.sooner(p.member.Tick(now))

	phase := p.member.Phase()
	if refresh := p.clock.refresh(now); refresh || phase != p.phase {
		p.phase = phase
		p.network.mesh.Want(p.member.Links())
		p.announce()
	}
	switch {
	case p.leaving && p.member.Done():
		p.end(nil)
	case phase == ui.Failed:
		p.end(p.member.View().Problem)
	case p.refusal != nil && (phase == ui.Lobby || phase == ui.Loading):
		p.end(p.refusal)
	default:
		p.clock.sleep(now, next)
	}
}

func (p *Peer[S, I]) announce() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

// heard follows anything from the network. In a match that is mostly inputs,
// which the menus don't show.
func (p *Peer[S, I]) heard() {
	if p.phase != ui.Playing {
		p.announce()
	}
}

func (p *Peer[S, I]) end(problem *ui.Problem) {
	p.ended, p.problem, p.phase = true, problem, ui.Home
	if problem != nil {
		p.phase = ui.Failed
	}
	p.clock.stop()
	p.network.mesh.Close()
	p.stop()
	p.announce()
	close(p.changed)
}

func (p *Peer[S, I]) fromPeer(from proto.Peer, data []byte) {
	p.enter(func(now time.Duration) {
		if impairment := &p.network.impairment; impairment.active() {
			impairment.hold(data, func(now time.Duration, data []byte) { p.member.FromPeer(now, from, data) })
			return
		}
		p.member.FromPeer(now, from, data)
		p.heard()
	})
}

func (p *Peer[S, I]) fromServer(msg proto.Live) {
	p.enter(func(now time.Duration) {
		impairment := &p.network.impairment
		switch {
		case p.network.take(msg):
		case msg.Relay != nil && impairment.active():
			impairment.hold(msg.Relay.Data, func(now time.Duration, _ []byte) { p.member.FromServer(now, msg) })
		case msg.Relay != nil:
			p.member.FromServer(now, msg)
			p.heard()
		default:
			p.member.FromServer(now, msg)
			p.network.mesh.Want(p.member.Links())
			p.announce()
		}
	})
}

func (p *Peer[S, I]) routeChanged(peer proto.Peer, route ui.Route) {
	p.enter(func(time.Duration) {
		p.member.SetRoute(peer, route)
		// A link may have broken because this machine changed its network.
		if route == ui.Relay && p.network.server != nil {
			p.network.server.Check()
		}
	})
}
