package peer

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// tools is the rig.Tools of a Peer.
type tools[S, I any] struct{ peer *Peer[S, I] }

func (t tools[S, I]) Corrupt() { t.peer.enter(t.peer.member.Corrupt) }

func (t tools[S, I]) Degrade(lag time.Duration, loss float64) {
	t.peer.enter(func(time.Duration) {
		if !t.peer.strain.spent {
			t.peer.network.impairment.set(lag, loss)
		}
	})
}

func (t tools[S, I]) Degraded() bool {
	t.peer.mu.Lock()
	defer t.peer.mu.Unlock()
	return t.peer.network.impairment.active()
}

// An impairment may hold a match up for a share of the time, and for strainAllowed more. After
// that it is off until the match has ended. Otherwise a loser could wear the winner down, or cut them off.
const (
	strainShare   = 0.2
	strainAllowed = 2 * time.Second
)

// strain is how much an impairment has held a match up.
type strain struct {
	lenient, spent bool
	held, at       time.Duration
	stalls         int
}

// measure takes the time since its last call, and reports whether the impairment must go.
func (s *strain) measure(now, tick time.Duration, view ui.View, stalls int) bool {
	elapsed, held := min(now-s.at, 2*refreshInterval), time.Duration(max(stalls-s.stalls, 0))*tick
	unheard := func(m ui.Member) bool { return m.Away || m.Interrupted }
	if view.Phase == ui.Paused && slices.ContainsFunc(view.Members, unheard) {
		held = elapsed
	}
	s.held = max(s.held+min(held, elapsed)-time.Duration(strainShare*float64(elapsed)), 0)
	s.at, s.stalls, s.spent = now, stalls, s.held > strainAllowed && !s.lenient
	return s.spent
}

// easeStrain is called at each refresh.
func (p *Peer[S, I]) easeStrain(now time.Duration) {
	switch impairment := &p.network.impairment; {
	case p.phase == ui.Lobby || p.phase == ui.Results:
		p.strain = strain{lenient: p.strain.lenient}
	case impairment.active() && p.strain.measure(now, p.clock.tick, p.member.View(), p.member.Stats().Stalls):
		impairment.set(0, 0)
		p.member.Notify(words.Say("notice.dials-off"))
	}
}
