package netsim

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// reference is the network of the reference workload.
var reference = Network{RTT: 100 * time.Millisecond}

// scene is a world under test. Its waits are all in virtual time.
type scene struct {
	*world
	t      testing.TB
	verify func(*client) error
}

// inLobby returns a room whose players are on machines 0 and up, in that seat order.
func inLobby[S, I any](t testing.TB, g netcode.Game[S, I], network Network, players int) *scene {
	t.Helper()
	return inLobbyWith(t, g, network, players, mash[S, I])
}

func inLobbyWith[S, I any](t testing.TB, g netcode.Game[S, I], network Network, players int, read reader[S, I]) *scene {
	t.Helper()
	w, err := newWorld(g, 1, network, read)
	s := &scene{w, t, func(c *client) error { return verify(g, c) }}
	s.check(err)
	s.check(w.gather(make([]guest, players)...))
	s.runFor(time.Second)
	return s
}

// inMatch returns a room that has been playing for two seconds.
func inMatch[S, I any](t testing.TB, g netcode.Game[S, I], network Network, players int) *scene {
	t.Helper()
	return inLobby(t, g, network, players).begun()
}

func (s *scene) begun() *scene {
	s.t.Helper()
	s.check(s.start())
	s.runFor(warmUp)
	return s
}

func (s *scene) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) do(machine int, cmd ui.Command) {
	s.t.Helper()
	s.check(s.clients[machine].do(cmd))
}

func (s *scene) within(limit time.Duration, what string, done func() bool) {
	s.t.Helper()
	if !s.runUntil(limit, done) {
		s.t.Fatal(s.stuck("not within " + limit.String() + ": " + what))
	}
}

func (s *scene) everyone(limit time.Duration, what string, holds func(*client) bool) {
	s.t.Helper()
	s.within(limit, what, func() bool { return s.all(holds) })
}

// playOn checks that everyone plays three more seconds, and agrees with an offline run.
func (s *scene) playOn() {
	s.t.Helper()
	s.within(10*time.Second, "everyone plays", s.allIn(ui.Playing))
	target := s.living()[0].Stats().Confirmed + 180
	s.everyone(5*time.Second, "frames are confirmed", func(c *client) bool { return c.Stats().Confirmed >= target })
	s.check(s.checksumsAgree())
	for _, c := range s.living() {
		s.check(s.verify(c))
	}
}

// longestFreeze runs for a while, and returns the longest that a client showed one frame.
func (s *scene) longestFreeze(c *client, d time.Duration) (longest time.Duration) {
	frame, since := c.Status().Frame, s.now
	s.runUntil(d, func() bool {
		if now := c.Status().Frame; now != frame {
			frame, since = now, s.now
		}
		longest = max(longest, s.now-since)
		return false
	})
	return longest
}

// others returns every machine but the given ones, the server included.
func (s *scene) others(machines ...int) (rest []int) {
	for machine := Server; machine < len(s.clients); machine++ {
		if !slices.Contains(machines, machine) {
			rest = append(rest, machine)
		}
	}
	return rest
}

func noticed(c *client, text string) int {
	n := 0
	for _, notice := range c.View().Notices {
		if strings.Contains(notice.Text, text) {
			n++
		}
	}
	return n
}

// stateOf returns the newest state of a client.
func stateOf[S any](c *client) *S { return sceneOf[S](c).State }

func sceneOf[S any](c *client) (drawn ui.Scene[S]) {
	c.member.(interface {
		Scene(time.Duration, func(*ui.Scene[S])) bool
	}).Scene(c.now(), func(scene *ui.Scene[S]) { drawn = *scene })
	return drawn
}
