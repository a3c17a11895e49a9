package room

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Network carries a member's packets. Its methods must not block or call back into
// the member, may drop anything, and must copy the data that they keep.
type Network = link.Network

// Config describes a member.
type Config[S, I any] struct {
	Game netcode.Game[S, I]
	Life proto.Life
	// Seed is the source of all randomness. Nobody else may know it.
	Seed     uint64
	Spectate bool
	// Read returns the input for one frame. If it is nil, nothing is pressed.
	Read    func(state *S, seat int) I
	Network Network
	// CorruptAt lists frames at which to damage the state, to show recovery.
	CorruptAt []netcode.Tick
	// Observer, if set, hears of each checksum that all players have agreed on.
	Observer func(matchSeed uint64, frame netcode.Tick, sum uint64)
}

// Member is one member of a room. It is not safe for concurrent use, and every now
// is a reading of one monotonic clock.
type Member[S, I any] struct {
	*core
	scene ui.Scene[S]
}

// game is a netcode.Game with its types erased.
type game struct {
	id                     string
	minPlayers, maxPlayers int
	hasComputer            bool
	lobby                  netcode.Lobby
	machine                func(netcode.Setup) (*rollback.Machine, error)
	checkPieces            func([]netcode.Piece) error
	read                   func(buf []byte, state rollback.State, seat int) []byte
}

func compile[S, I any](g netcode.Game[S, I]) (*bridge.Rules[I, netcode.Setup, netcode.Piece], error) {
	compiled, err := bridge.Compile(g)
	rules, _ := compiled.(*bridge.Rules[I, netcode.Setup, netcode.Piece])
	return rules, err
}

// New returns a member that waits for the server to say that it has joined.
func New[S, I any](cfg Config[S, I]) (*Member[S, I], error) {
	rules, err := compile(cfg.Game)
	if err != nil {
		return nil, err
	}
	g := cfg.Game.WithDefaults()
	var input I
	c := &core{
		game: game{
			id: g.ID, minPlayers: g.MinPlayers, maxPlayers: g.MaxPlayers,
			hasComputer: g.Computer != nil, lobby: g.Lobby, machine: rules.Machine, checkPieces: rules.CheckPieces,
			read: func(buf []byte, state rollback.State, seat int) []byte {
				input = readSafely(cfg.Read, valueOf[S](state), seat)
				return rules.Input.Append(buf, &input)
			},
		},
		network: cfg.Network, observer: cfg.Observer,
		self: &peer{Peer: proto.Peer{Life: cfg.Life}}, secret: cfg.Seed,
		rng:        rand.New(rand.NewChaCha8([32]byte(fmt.Appendf(nil, "%032x", cfg.Seed)))),
		wantsSeat:  !cfg.Spectate,
		fixedDelay: -1,
	}
	c.lobby.memory = newMemory(&c.game)
	for _, frame := range cfg.CorruptAt {
		c.corruptAt = append(c.corruptAt, rollback.Frame(frame))
	}
	return &Member[S, I]{core: c}, nil
}

// readSafely presses nothing if read panics. A bot reads by looking at the state, which
// may have come from a peer, or be that of a crashed game.
func readSafely[S, I any](read func(*S, int) I, state *S, seat int) (input I) {
	defer func() { _ = recover() }()
	if read != nil {
		input = read(state, seat)
	}
	return input
}

func valueOf[S any](s rollback.State) *S { return s.Value().(*S) } //nolint:forcetypeassert // A game has one type of state.

// Scene calls draw with what to show now. It returns false if there is no match.
func (m *Member[S, I]) Scene(now time.Duration, draw func(*ui.Scene[S])) bool {
	if !m.showsMatch() {
		return false
	}
	session, scene := m.match.session, &m.scene
	*scene = ui.Scene[S]{
		State: valueOf[S](session.World().State), Previous: valueOf[S](session.PreviousWorld().State),
		Blend: 1, Frame: netcode.Tick(session.Frame()), Corrected: session.TakeCorrected(),
		Seat: m.match.seat(), Setup: &m.match.setup,
		Events: scene.Events[:0], Names: append(scene.Names[:0], make([]string, len(m.match.setup.Players))...),
	}
	if m.simulating() {
		scene.Blend = session.Blend(now)
	}
	for slot, p := range m.match.setup.Players {
		scene.Names[session.World().SeatOf[slot]] = p.Name
	}
	session.TakeEvents(func(e rollback.Event) { scene.Events = append(scene.Events, netcode.Event(e)) })
	draw(scene)
	return true
}
