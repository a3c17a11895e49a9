package peer

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// enter is the door into the room. It runs event under the lock unless the peer
// has ended, and lets the room act on it at once.
func (p *Peer[S, I]) enter(event func(now time.Duration)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ended {
		return
	}
	if event(p.clock.now()); !p.ended {
		p.advance()
	}
}

// receive is the door for another member's packet, by either route.
func (p *Peer[S, I]) receive(data []byte, deliver func(now time.Duration, data []byte)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.clock.now()
	switch impairment := &p.network.impairment; {
	case p.ended:
	case impairment.active():
		impairment.hold(data, deliver)
		p.sleep(now)
	case p.phase == ui.Playing:
		// Inputs wait for the tick, so that one rollback serves all that came.
		deliver(now, data)
		p.clock.busy += p.clock.now() - now
	default:
		deliver(now, data)
		p.announce()
		p.advance()
	}
}

// advance does what is due, and sets the timer for what is next.
func (p *Peer[S, I]) advance() {
	now := p.clock.now()
	if p.network.impairment.release(now) && p.phase != ui.Playing {
		p.announce()
	}
	p.next = p.member.Tick(now)
	p.followQuestion(p.member.Question())

	phase := p.member.Phase()
	// A machine that has slept, or that has stopped hearing the others, may be on
	// another network now. Heartbeats would take much longer to show it.
	if p.clock.slept(now, time.Now()) || p.phase == ui.Playing && phase == ui.Paused {
		p.network.checkServer()
	}
	if refresh := p.clock.refresh(now); refresh || phase != p.phase {
		p.phase = phase
		p.easeStrain(now)
		p.keepProgress(now)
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
		p.sleep(now)
	}
}

// sleep ends the work that began at began.
func (p *Peer[S, I]) sleep(began time.Duration) {
	p.clock.sleep(began, p.network.impairment.sooner(p.next))
}

func (p *Peer[S, I]) announce() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

func (p *Peer[S, I]) end(problem *ui.Problem) {
	p.ended, p.problem, p.phase = true, problem, ui.Home
	if problem != nil {
		p.phase = ui.Failed
	}
	p.clock.stop()
	p.member.Close()
	p.followQuestion(nil)
	p.network.mesh.Close()
	p.stop()
	p.announce()
	close(p.changed)
}

func (p *Peer[S, I]) fromPeer(from proto.Peer, data []byte) {
	p.receive(data, func(now time.Duration, data []byte) { p.member.FromPeer(now, from, data) })
}

func (p *Peer[S, I]) fromServer(msg proto.Live) {
	if msg.Relay != nil {
		p.receive(msg.Relay.Data, func(now time.Duration, _ []byte) { p.member.FromServer(now, msg) })
		return
	}
	p.enter(func(now time.Duration) {
		if !p.network.take(msg) {
			if p.member.FromServer(now, msg); msg.Room != nil {
				p.network.mesh.SetTrusted(p.member.Trusted())
			}
			p.network.mesh.Want(p.member.Links())
			p.announce()
		}
	})
}

func (p *Peer[S, I]) routeChanged(peer proto.Peer, route ui.Route) {
	p.enter(func(time.Duration) {
		p.member.SetRoute(peer, route)
		if route == ui.Relay {
			p.network.checkServer()
		}
	})
}
