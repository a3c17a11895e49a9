package netsim

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	stormTime = 20 * time.Second
	// recoveryTime covers the longest wait in a room, for players who never come back.
	recoveryTime = 150 * time.Second
	// A spectator takes repairTime and repairFrames to conclude that the damage is its own.
	repairTime   = 3 * time.Second
	repairFrames = 150
	chatTime     = 10 * time.Second
	// proofFrames is how far everyone must play on together after the faults.
	proofFrames = 120
)

// Chaos plays a room through 20 seconds of faults. The seed picks the players, the
// network, how often inputs change, and which faults strike when: damaged states, crashes, reloads, frozen
// tabs, slow machines and lines, partitions, one-way cuts, pauses, resyncs, concessions, kicks, edits in the lobby, newcomers,
// crowds of spectators, and the loss of a socket, or of the server for several matches. In some runs machines have several players.
// Players send random commands, if the game has any. If it has saves, half of the runs continue one. With an even seed the server has a referee.
//
// It returns an error, with a log of the faults, if members ever disagree unnoticed, if a match
// does not have one ending for the server and every screen, if anyone gains by quitting, if a command
// neither lands nor fails, if an announcement is false or doubled, or if once the faults stop they do not all play on
// together. A match must be able to last 120 frames.
func Chaos[S, I any](g netcode.Game[S, I], seed uint64) error {
	if len(g.Commands) == 0 {
		return chaos(g, seed, nil)
	}
	return chaos(g, seed, atRandomFrom(g.Commands))
}

func chaos[S, I any](g netcode.Game[S, I], seed uint64, sample sampler) error {
	if err := g.Validate(); err != nil {
		return err
	}
	g = announcing(g.WithDefaults())
	rng := rand.New(rand.NewPCG(seed, 0))
	network := randomNetwork(rng)
	w, err := newWorld(g, seed, network, [...]reader[S, I]{mash[S, I], mash[S, I], analog[S, I], noise[S, I]}[rng.IntN(4)])
	if err != nil {
		return err
	}
	least := max(g.MinPlayers, min(2, g.MaxPlayers))
	s := &storm{world: w, dice: rng, players: least + rng.IntN(g.MaxPlayers-least+1), least: least, tick: time.Second / time.Duration(g.TickRate)}
	s.seats, s.dropIn = g.MaxPlayers, g.DropIn
	if s.sofas = rng.IntN(3) == 0; g.DropIn {
		s.players = g.MinPlayers + rng.IntN(g.MaxPlayers-g.MinPlayers+1)
	}
	if g.Saves && rng.IntN(2) == 0 {
		if s.saved, err = playAndSave(g, seed, s.players); err != nil {
			return err
		}
	}
	if seed%2 == 0 {
		w.server.referee = refereeOf(g)
	}
	if g.Think != nil {
		w.thinkTime = s.upTo(3 * time.Second)
	}
	s.orders, s.announced = orders{sample, map[*client][]netcode.Delivery{}}, announced[S, I]
	s.verify = func(c *client) error { return verify(g, c) }
	s.verifyResult = func(c *client) error { return verifyResult(g, c) }
	if err := s.play(); err != nil {
		return fmt.Errorf("%w\nseed %d, %d players, %+v\n%s", err, seed, s.players, w.Network, strings.Join(s.log, "\n"))
	}
	return nil
}

func randomNetwork(rng *rand.Rand) Network {
	often := func(most float64) float64 { return most * rng.Float64() * float64(rng.IntN(2)) }
	rtt := time.Duration(rng.IntN([...]int{10, 250, 250}[rng.IntN(3)])) * time.Millisecond
	return Network{
		RTT: rtt, Jitter: time.Duration(often(float64(rtt) / 4)).Round(time.Millisecond),
		Loss: often(0.1), Burst: often(3), Duplicate: often(0.05), Reorder: often(0.05), Drift: often(0.02),
		Bandwidth: [...]int{0, 0, 125_000, 1_000_000}[rng.IntN(4)],
	}
}

// storm is one run of Chaos.
type storm struct {
	*world
	dice                  *rand.Rand
	players, least, seats int
	// sofas is set if machines may have several players.
	sofas, dropIn        bool
	tick                 time.Duration
	verify, verifyResult func(*client) error
	announced            func(*client) []netcode.Event
	// saved, if set, is the match that the first lobby continues.
	saved  []byte
	orders orders

	// calm is when the last fault ends.
	calm    time.Duration
	endings endings
	// damaged has the names of those whose state has been, in each match.
	damaged map[proto.MatchID][]string
	// noticed is the number of each client's last notice that has been checked, and matches its match then.
	noticed map[*client]int
	matches map[*client]proto.MatchID
	// said counts each client's lines of chat.
	said   map[*client]int
	agreed map[agreedKey]witnessed[uint64]
	// certain has what has been announced of each frame, and heard the last frame for each client.
	certain map[agreedKey]witnessed[netcode.Event]
	heard   map[*client]agreedKey
	// everCertain is not forgotten when a match goes back. played has who was a player when last looked at.
	everCertain map[agreedKey][]netcode.Event
	played      map[*client]bool
	// overtaken has when each client that was frozen as the match went back has played the
	// frames that it had been sent before that.
	overtaken map[*client]time.Duration
	phases    map[*client]ui.Phase
	// progress is the frame from which each client has played undisturbed, and desyncs
	// its count of them then.
	progress map[*client]netcode.Tick
	desyncs  map[*client]int

	log     []string
	failure error
}

type agreedKey struct {
	match proto.MatchID
	frame netcode.Tick
}

// witnessed is something that clients have taken as final.
type witnessed[T comparable] struct {
	value T
	by    []*client
}

func (s *storm) logf(format string, args ...any) {
	s.log = append(s.log, fmt.Sprintf("  %8v ", s.now.Round(time.Millisecond))+fmt.Sprintf(format, args...))
}

func (s *storm) failf(format string, args ...any) {
	if s.failure == nil {
		s.failure = fmt.Errorf("at %v, "+format, append([]any{s.now}, args...)...)
	}
}

func (s *storm) play() error {
	s.said, s.noticed, s.phases = map[*client]int{}, map[*client]int{}, map[*client]ui.Phase{}
	s.agreed, s.damaged, s.endings = map[agreedKey]witnessed[uint64]{}, map[proto.MatchID][]string{}, newEndings()
	s.progress, s.desyncs, s.overtaken = map[*client]netcode.Tick{}, map[*client]int{}, map[*client]time.Duration{}
	s.certain, s.heard = map[agreedKey]witnessed[netcode.Event]{}, map[*client]agreedKey{}
	s.everCertain, s.played, s.matches = map[agreedKey][]netcode.Event{}, map[*client]bool{}, map[*client]proto.MatchID{}
	s.observe, s.server.inspect = s.witness, s.inspect
	if err := s.gather(s.guests()...); err != nil {
		return err
	}
	s.act = s.person
	s.schedule()
	s.runUntil(stormTime, func() bool { return s.failure != nil })
	s.runUntil(time.Hour, func() bool { return s.failure != nil || s.now > s.calm })
	for s.wouldPlay() < s.least {
		s.join(guest{})
	}
	if !s.runUntil(recoveryTime+4*proofFrames*s.tick, func() bool { return s.failure != nil || s.recovered() }) {
		return s.stuck("the room had not recovered")
	}
	// A line of chat may still be on its way.
	s.act = nil
	s.runUntil(chatTime, func() bool { return s.all(func(c *client) bool { return s.checkChat(c) == nil }) })
	for _, c := range s.living() {
		s.checkEnd(c)
	}
	if err := cmp.Or(s.failure, s.checksumsAgree()); err != nil {
		return err
	}
	s.closeDown()
	return s.endings.check(s.server.verdicts, s.dropIn)
}

func (s *storm) wouldPlay() int {
	return len(slices.DeleteFunc(s.living(), func(c *client) bool { return c.spectate }))
}

// guests spreads the players over machines.
func (s *storm) guests() (guests []guest) {
	for left := s.players; left > 0; {
		g := s.guest(left)
		guests, left = append(guests, g), left-1-g.companions
	}
	guests[0].saved = s.saved
	return guests
}

// guest returns a machine with at most so many people.
func (s *storm) guest(most int) (g guest) {
	if s.sofas {
		g.companions = min(most-1, [...]int{0, 0, 1, 1, 2}[s.dice.IntN(5)])
	}
	return g
}

// person does what someone who wants to play would do.
func (s *storm) person(c *client) {
	phase := c.Phase()
	if phase != s.phases[c] {
		s.phases[c] = phase
		s.checkPhase(c, phase)
	}
	s.checkNotices(c)
	s.checkAnnounced(c)
	if phase == ui.Playing || phase == ui.Paused {
		s.order(c)
		s.endings.notePlay(c)
	}
	switch {
	case c.refusal != nil && c.refusal.Code == proto.Kicked:
		c.kill(true)
	case c.refusal != nil && (c.refusal.EndsStay() || phase != ui.Playing || s.now > s.calm):
		s.logf("machine %d is refused (%s), and reloads", c.machine, c.refusal.Code)
		s.reload(c)
	case phase == ui.Lobby && s.now < s.calm && s.dice.IntN(25) == 0:
		s.editLobby(c)
	case phase == ui.Lobby && s.now > s.calm && c.View().Saved != nil && c.View().Waiting != "" && s.dice.IntN(40) == 0:
		s.fillSeats(c)
	case s.dice.IntN(6) > 0:
	case phase == ui.Lobby || phase == ui.Results:
		_ = c.do(ui.Command{Do: ui.Rematch}) // It may be too early, or too late.
	case s.dropIn && c.View().Choosing:
		_ = c.do(ui.Command{Do: ui.Choose, Picks: []int{s.dice.IntN(2)}})
		_ = c.do(ui.Command{Do: ui.Ready})
	case phase == ui.Paused && s.dice.IntN(20) == 0 && c.View().Pause.CanStop:
		_ = c.do(ui.Command{Do: ui.Stop, Value: 1})
	case phase == ui.Paused:
		_ = c.do(ui.Command{Do: ui.Resume})
	}
}

// fillSeats brings another player to a saved match that lacks one, or has a further one go.
func (s *storm) fillSeats(c *client) {
	switch view := c.View(); {
	case !c.Status().Admin:
	case c.Status().Players < len(view.Saved.Names):
		s.join(guest{})
	default:
		_ = c.do(ui.Command{Do: ui.Computers})
	}
}

// editLobby changes something, if the game has it. The change may cross a confirmation.
func (s *storm) editLobby(c *client) {
	index, value := s.dice.IntN(2), s.dice.IntN(3)
	edits := [][]ui.Command{
		{{Do: ui.Set, Index: index, Value: value}},
		{{Do: ui.Rematch}, {Do: ui.Set, Index: index, Value: value}},
		{{Do: ui.Choose, Picks: []int{value}}},
		{{Do: ui.Unready}},
		{{Do: ui.Computers, Value: value}},
		{{Do: ui.Grab, Index: index}},
		{{Do: ui.Grab, Index: index}, {Do: ui.Release, X: s.dice.IntN(100), Y: 5}},
	}
	if s.saved != nil {
		edits = append(edits, []ui.Command{{Do: ui.TakeSeat, Value: value}})
	}
	if s.sofas {
		edits = append(edits, []ui.Command{{Do: ui.AddLocal, Local: 1 + index}}, []ui.Command{{Do: ui.Rematch}, {Do: ui.RemoveLocal, Local: 1 + index}},
			[]ui.Command{{Do: ui.Choose, Local: 1, Picks: []int{value}}})
	}
	for _, cmd := range edits[s.dice.IntN(len(edits))] {
		_ = c.do(cmd)
	}
}

// recovered reports whether everyone has played on together since the faults ended.
func (s *storm) recovered() bool {
	living := s.living()
	if !s.allIn(ui.Playing)() || slices.ContainsFunc(living, func(c *client) bool { return c.socket == nil }) {
		clear(s.progress)
		return false
	}
	seated, admins, first := 0, 0, living[0].Status()
	for _, c := range living {
		status := c.Status()
		seated += localPlayers(c)
		if status.Seat < 0 && !c.spectate && s.dropIn && status.Players < s.seats && !c.Term().HasForfeited(c.peer.ID) { // It gets that seat, once nobody's is held.
			return false
		}
		if status.Admin {
			admins++
		}
		if from, ok := s.progress[c]; !ok || status.Confirmed < from || status.Players != first.Players || status.Desyncs != s.desyncs[c] {
			s.progress[c], s.desyncs[c] = status.Confirmed, status.Desyncs
		}
	}
	return admins == 1 && seated+computers(living[0]) == first.Players && s.all(s.orders.settled) && s.all(func(c *client) bool { return c.Stats().Confirmed >= int(s.progress[c])+proofFrames })
}

// localPlayers counts those who have a seat at a client's machine.
func localPlayers(c *client) (count int) {
	view := c.View()
	for _, m := range view.Members {
		if m.ID == view.Me && m.Seat >= 0 && !m.Away {
			count++
		}
	}
	return count
}

func computers(c *client) int {
	return len(slices.DeleteFunc(c.View().Members, func(m ui.Member) bool { return !m.Computer }))
}

// inspect forgets which states of a match were final when it goes back to the server's snapshot.
func (s *storm) inspect(_ proto.Peer, msg *proto.Live) {
	if !msg.Fetch || !s.server.room.Picture().Term.Playing || s.server.room.SnapshotBytes() == 0 {
		return
	}
	s.logf("the server's snapshot is fetched")
	round := s.server.room.Picture().Term.Round
	maps.DeleteFunc(s.agreed, func(key agreedKey, _ witnessed[uint64]) bool { return key.match.Match == round })
	maps.DeleteFunc(s.certain, func(key agreedKey, _ witnessed[netcode.Event]) bool { return key.match.Match == round })
	for _, c := range s.living() {
		if c.thaw > s.now && c.Match().Match == round {
			s.overtaken[c] = c.thaw + rollback.DefaultWindow*max(s.tick, time.Second/60)
		}
	}
}
