package view

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/internal/paint"
	"github.com/hindsight-netplay/hindsight/engine/internal/rules"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const tick = time.Second / rules.Second

// duel is two sessions of Perihelion, at a round trip of 250 ms with 30 ms of jitter and
// 10% loss. Seat 1 weaves about, and seat 0 watches.
type duel struct {
	sessions [2]*netcode.Session[engine.State, engine.Input]
	now      time.Duration
	arrivals map[time.Duration][]func()
	// next is when seat 0's next frame is due, and previous its state before the last.
	next      time.Duration
	previous  engine.State
	rollbacks int
}

func newDuel(t *testing.T, seed uint64) *duel {
	d, random := &duel{arrivals: map[time.Duration][]func(){}}, rand.New(rand.NewPCG(seed, 0))
	for seat := range d.sessions {
		game := engine.Game()
		if step := game.Step; seat == 0 {
			game.Step = func(s *engine.State, f *netcode.Frame[engine.Input]) { d.previous = *s; step(s, f) }
		}
		var input engine.Input
		session, err := netcode.NewSession(game, netcode.SessionConfig[engine.Input]{
			Setup: game.Lobby.DefaultSetup(2, seed), Seat: seat,
			Read: func() engine.Input {
				if seat == 1 && random.IntN(12) == 0 {
					input = engine.Input{Turn: int8(random.IntN(3) - 1), Buttons: engine.Thrust * engine.Buttons(random.IntN(2))}
				}
				return input
			},
			Send: func(to int, packet []byte) {
				if at, packet := d.now+time.Duration(95+random.IntN(61))*time.Millisecond, slices.Clone(packet); random.IntN(10) > 0 {
					d.arrivals[at] = append(d.arrivals[at], func() { _ = d.sessions[to].Receive(at, seat, packet) })
				}
			},
		})
		if err != nil {
			t.Fatal(err)
		}
		d.sessions[seat] = session
	}
	return d
}

// sceneAt plays up to a time, and returns what seat 0 would be handed to draw.
func (d *duel) sceneAt(now time.Duration) ui.Scene[rules.State] {
	for ; d.now <= now; d.now += time.Millisecond {
		for _, arrive := range d.arrivals[d.now] {
			arrive()
		}
		d.next = d.sessions[0].Advance(d.now)
		d.sessions[1].Advance(d.now)
	}
	stats, before := d.sessions[0].Stats(), d.rollbacks
	d.rollbacks = stats.Rollbacks
	return ui.Scene[rules.State]{
		State: rules.Open((*rules.Sealed)(d.sessions[0].State())), Previous: rules.Open((*rules.Sealed)(&d.previous)),
		Frame: stats.Frame, Blend: min(max(1-float64(d.next-now)/float64(tick), 0), 1), Corrected: stats.Rollbacks > before,
	}
}

// recorder notes how far the remote ship is drawn from where its last speed would have taken it.
type recorder struct {
	motion
	worst float64
}

func (r *recorder) record(scene ui.Scene[rules.State], afterCorrection bool) {
	last := r.ships[1]
	r.update(&scene)
	if ship := r.ships[1]; afterCorrection && ship.identity != 0 && ship.identity == last.identity {
		r.worst = max(r.worst, paint.Len(shortest(ship.pos-last.pos-paint.Scale(last.vel, r.elapsed))))
	}
}

func TestRemoteShipDoesNotJumpAtRealCorrections(t *testing.T) {
	for _, hertz := range []time.Duration{60, 144} {
		t.Run(fmt.Sprint(int(hertz), "Hz"), func(t *testing.T) {
			var eased, raw recorder
			corrections := 0
			for seed := range uint64(10) {
				d := newDuel(t, seed)
				eased.motion, raw.motion = motion{}, motion{}
				for now := time.Second; now < 30*time.Second; now += time.Second / hertz {
					scene := d.sceneAt(now)
					corrected := scene.Corrected
					eased.record(scene, corrected)
					scene.Corrected = false
					raw.record(scene, corrected)
				}
				corrections += d.rollbacks
			}
			t.Logf("over %d corrections the worst jump is %.2f units, and %.2f without easing", corrections, eased.worst, raw.worst)
			if corrections < 500 || eased.worst > raw.worst/5 {
				t.Error("want 500 corrections, and at most a fifth of the jump drawn at once")
			}
		})
	}
}
