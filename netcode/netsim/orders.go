package netsim

import (
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A sampler makes the nth command that a machine sends, for one of its players.
type sampler func(rng *rand.Rand, player uint32, n int) any

func atRandomFrom(examples []any) sampler {
	return func(rng *rand.Rand, _ uint32, _ int) any { return inspect.Vary(rng, examples[rng.IntN(len(examples))]) }
}

// orders is the commands of a storm.
type orders struct {
	sample sampler
	sent   map[*client][]netcode.Delivery
}

// order has one of a client's players send a command, now and then, while the faults last.
func (s *storm) order(c *client) {
	if s.orders.sample == nil || s.now > s.calm || s.dice.IntN(8) > 0 {
		return
	}
	local := s.dice.IntN(2)
	command := s.orders.sample(s.dice, uint32(c.peer.Life)-uint32(local), len(s.orders.sent[c])+1)
	if delivery, err := c.Send(c.now(), local, command); err == nil {
		s.orders.sent[c] = append(s.orders.sent[c], delivery)
	}
}

// settled reports whether a client knows of each of its commands that it has landed, or why not.
func (o *orders) settled(c *client) bool {
	return !slices.ContainsFunc(o.sent[c], func(d netcode.Delivery) bool { return !d.Landed() && d.Err() == nil })
}

// tellTale is the kind of the events that announcing adds.
const tellTale = -1 << 20

// announcing returns the game with a Step that also announces what went into every fifth frame.
func announcing[S, I any](g netcode.Game[S, I]) netcode.Game[S, I] {
	layout, _ := plain.NewLayout[I]() // If it fails, so does the game.
	step := g.Step
	g.Step = func(state *S, f *netcode.Frame[I]) {
		if f.Number%5 == 0 || len(f.Commands) > 0 {
			data := []byte{byte(f.Present)}
			for seat := range f.Inputs {
				data = layout.Append(data, &f.Inputs[seat])
			}
			f.Announce(netcode.Event{Kind: tellTale, Seat: len(f.Commands), X: int32(crc32.ChecksumIEEE(data)), Value: int32(f.Number)})
		}
		step(state, f)
	}
	return g
}

// announced returns what has become certain for a client since the last call.
func announced[S, I any](c *client) (events []netcode.Event) {
	if m, ok := c.member.(*room.Member[S, I]); ok {
		m.Scene(c.now(), func(scene *ui.Scene[S]) { events = scene.Announced })
	}
	return events
}

// checkAnnounced holds that none comes twice, that all players who hear of a frame hear the same, and
// that a spectator hears that or what a player once did. A match goes back if all who knew its latest frames are lost,
// and a spectator may have heard of those.
func (s *storm) checkAnnounced(c *client) {
	if !s.played[c] {
		for _, other := range s.lives {
			if s.played[other] {
				s.checkAnnounced(other)
			}
		}
	}
	for _, e := range s.announced(c) {
		key := agreedKey{c.Match(), netcode.Tick(e.Value)}
		if e.Kind != tellTale {
			continue
		}
		if s.played[c] {
			s.everCertain[key] = append(s.everCertain[key], e)
		}
		if s.now <= s.overtaken[c]+2*pollEvery {
			continue
		}
		if last, ok := s.heard[c]; ok && last.match == key.match && last.frame >= key.frame {
			s.failf("machine %d hears of frame %d after frame %d", c.machine, key.frame, last.frame)
		}
		if s.heard[c] = key; c.dead || !s.played[c] && slices.Contains(s.everCertain[key], e) {
			continue
		}
		seen := s.certain[key]
		if rival := seen.attest(c, e); rival != nil {
			s.failf("machines %d and %d are certain of different events in frame %d", rival.machine, c.machine, key.frame)
		}
		if s.played[c] {
			s.certain[key] = seen
		}
	}
	s.played[c] = c.Seated()
}

// playAndSave returns a match of so many players that has been saved after a moment, or nil if it has ended by then.
func playAndSave[S, I any](g netcode.Game[S, I], seed uint64, players int) ([]byte, error) {
	w, err := newWorld(g, seed, Network{}, mash[S, I])
	if err == nil {
		err = w.gather(make([]guest, players)...)
	}
	if err == nil {
		err = w.start()
	}
	if err != nil {
		return nil, err
	}
	w.runFor(time.Second)
	saved, _ := w.clients[int(seed)%players].Save()
	return saved, nil
}
