package netsim

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/progress"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// pollEvery is how often sockets, links and conditions are looked at.
const pollEvery = 50 * time.Millisecond

// world is one room: a server, and machines that run members.
type world struct {
	*fabric
	gameKey string
	server  *server
	// clients has the latest life on each machine, and lives all that still matter.
	clients, lives []*client

	newMember func(*client, guest) member
	// think answers a question, after thinkTime.
	think     func(question []byte) ([]byte, error)
	thinkTime time.Duration
	// observe, if set, hears of each checksum that a client has agreed on.
	observe func(c *client, match proto.MatchID, frame netcode.Tick, sum uint64)
	// act, if set, plays the person at each client's menus.
	act func(*client)
}

// guest says how a member joins.
type guest struct {
	spectate  bool
	corruptAt []int32
	// account is 0 for a guest.
	account int64
	// companions is how many more people are at its machine.
	companions int
	build      proto.Build
	// kept is the store of its progress, and saved a match that it brings.
	kept     store
	saved    []byte
	autoplay bool
	// stranger is set if it comes by a quick match.
	stranger bool
}

func newWorld[S, I any](g netcode.Game[S, I], seed uint64, network Network, read reader[S, I]) (*world, error) {
	key, err := room.GameKey(g)
	if err == nil {
		err = network.validate()
	}
	if err != nil {
		return nil, err
	}
	w := &world{fabric: newFabric(network, seed), gameKey: key, thinkTime: time.Second}
	w.think = func(question []byte) ([]byte, error) { return netcode.Think(g, question) }
	w.server = newServer(w.fabric, key)
	w.newMember = func(c *client, as guest) member {
		c.progress = progress.New(progress.Config{Game: g.ID, Progress: g.Progress, Store: as.kept, Now: func() time.Time { return time.UnixMilli(w.now.Milliseconds()) }})
		m, err := room.New(room.Config[S, I]{
			Progress: c.progress, Continue: as.saved,
			Game: g, Life: c.peer.Life, Token: c.token, Store: c.store, Seed: w.rng.Uint64(), Network: c, Spectate: as.spectate, CorruptAt: as.corruptAt,
			Read: readEach(read, c.machine, w.rng.Uint64()),
			Observer: func(match proto.MatchID, frame netcode.Tick, sum uint64) {
				if w.observe != nil {
					w.observe(c, match, frame, sum)
				}
			},
		})
		if err != nil {
			panic(err) // GameKey has validated the game.
		}
		m.Autoplay(as.autoplay)
		return m
	}
	return w, nil
}

// join starts a member on a new machine.
func (w *world) join(as guest) *client {
	w.clients = append(w.clients, nil)
	machine := len(w.clients) - 1
	if as.kept == nil {
		as.kept = store{}
	}
	return w.launch(machine, fmt.Sprintf("token-%016d", machine), store{}, as)
}

// reload starts a new life of a client's member.
func (w *world) reload(c *client) *client {
	c.kill(true)
	return w.launch(c.machine, c.token, c.store, guest{account: c.account, build: c.build, kept: c.kept, autoplay: c.autoplay})
}

func (w *world) launch(machine int, token string, kept store, as guest) *client {
	c := &client{world: w, machine: machine, token: token, store: kept, guest: as, born: w.now - time.Duration(w.rng.Int64N(int64(time.Hour))), links: map[proto.Peer]*channel{}}
	// The first two machines have the slowest and the fastest clock.
	c.rate = 1 + w.Drift*([...]float64{0, 1, w.rng.Float64()}[min(machine, 2)]-0.5)
	c.peer.Life = proto.Life(w.rng.Uint32() | 1)
	c.member = w.newMember(c, as)
	for local := range as.companions {
		_ = c.do(ui.Command{Do: ui.AddLocal, Local: local + 1}) // The game may not seat so many.
	}
	w.clients[machine], w.lives = c, append(w.lives, c)
	c.keepSocket()
	c.tick()
	return c
}

// living returns the clients that are running.
func (w *world) living() []*client {
	return slices.DeleteFunc(slices.Clone(w.clients), func(c *client) bool { return c.dead })
}

// runUntil runs until a condition holds, and reports whether it did within the limit.
func (w *world) runUntil(limit time.Duration, done func() bool) bool {
	for end := w.now + limit; !done(); {
		if w.now >= end {
			return false
		}
		w.advance(pollEvery)
		w.poll()
	}
	return true
}

func (w *world) runFor(d time.Duration) { w.runUntil(d, func() bool { return false }) }

func (w *world) poll() {
	w.server.housekeeping()
	w.lives = slices.DeleteFunc(w.lives, func(c *client) bool { return c.dead && w.now > c.thaw+2*socketTimeout })
	for _, c := range w.lives {
		if c.keepSocket(); c.dead || w.now < c.thaw {
			continue
		}
		if c.Done() {
			c.kill(true)
			continue
		}
		c.keepLinks()
		if w.act != nil {
			w.act(c)
		}
	}
}

// all reports whether a condition holds for every living client.
func (w *world) all(holds func(*client) bool) bool {
	return !slices.ContainsFunc(w.clients, func(c *client) bool { return !c.dead && !holds(c) })
}

func (w *world) allIn(phase ui.Phase) func() bool {
	return func() bool { return w.all(func(c *client) bool { return c.Phase() == phase }) }
}

// isolate cuts both directions between two groups of machines for a while.
func (w *world) isolate(side, rest []int, d time.Duration) {
	for _, a := range side {
		for _, b := range rest {
			w.cut(a, b, d)
			w.cut(b, a, d)
		}
	}
}

// gatherTime is ample for a lobby to fill or a match to start on any playable network.
const gatherTime = time.Minute

// gather brings players into the lobby, in the order of their machines.
func (w *world) gather(guests ...guest) error {
	for _, as := range guests {
		w.join(as)
		if !w.runUntil(gatherTime, w.allIn(ui.Lobby)) {
			return w.stuck("the players did not all reach the lobby")
		}
	}
	return nil
}

// start readies everyone until the match begins.
func (w *world) start() error { return w.startUnless(func() error { return nil }) }

func (w *world) startUnless(refused func() error) error {
	w.runFor(4 * w.RTT) // People take a moment, and in it the links open.
	var refusal error
	started := w.runUntil(gatherTime, func() bool {
		for _, c := range w.living() {
			if phase := c.Phase(); phase == ui.Lobby || phase == ui.Results {
				_ = c.do(ui.Command{Do: ui.Rematch}) // A spectator's has no effect.
			}
		}
		refusal = refused()
		return refusal != nil || w.allIn(ui.Playing)()
	})
	if !started {
		return w.stuck("the match did not start")
	}
	return refusal
}

// refusalToStart returns the game's, if it has given one.
func (w *world) refusalToStart() error {
	for _, c := range w.living() {
		if why, refused := strings.CutPrefix(lastNotice(c), "The match could not start: "); refused {
			return fmt.Errorf("the match could not start: %s", strings.TrimSuffix(why, "."))
		}
	}
	return nil
}

// stuck returns an error that says where every client stands.
func (w *world) stuck(what string) error {
	for _, c := range w.living() {
		s, v := c.Status(), c.View()
		what += fmt.Sprintf("\n  machine %d: member %d, %s, seat %d of %d, admin %t, frame %d, confirmed %d, online %t %s",
			c.machine, v.Me, s.Phase, s.Seat, s.Players, s.Admin, s.Frame, s.Confirmed, v.Online, v.Waiting)
		if v.Pause != nil {
			what += v.Pause.Text
		}
		for _, n := range v.Notices[max(0, len(v.Notices)-2):] {
			what += " / " + n.Text
		}
		if v.Problem != nil {
			what += v.Problem.Text
		}
	}
	return fmt.Errorf("after %v, %s", w.now, what)
}
