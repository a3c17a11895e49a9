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
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Network carries a member's packets. Its methods must not block or call back into
// the member, may drop anything, and must copy the data that they keep.
type Network = link.Network

// Shelf is storage that outlasts a member's program.
type Shelf = report.Shelf

// Config describes a member.
type Config[S, I any] struct {
	Game netcode.Game[S, I]
	Life proto.Life
	// Token is the one that the member joins with.
	Token string
	// Shelf, if set, keeps the reports that the server has yet to close.
	Shelf Shelf
	// Seed is the source of all randomness. Nobody else may know it.
	Seed     uint64
	Spectate bool
	// Read returns a local player's input for one frame. If it is nil, nothing is pressed.
	Read    func(state *S, seat, local int) I
	Network Network
	// CorruptAt lists frames at which to damage the state, to show recovery.
	CorruptAt []int32
	// Lenient lifts the limit on pauses, for players who are all one person.
	Lenient bool
	// Observer, if set, hears of each checksum that all players have agreed on.
	Observer func(match proto.MatchID, frame netcode.Tick, sum uint64)
}

// Member is one member of a room. It is not safe for concurrent use, and every now
// is a reading of one monotonic clock.
type Member[S, I any] struct {
	*Room
	scene ui.Scene[S]
}

func compile[S, I any](g netcode.Game[S, I]) (*bridge.Rules[I, netcode.Setup, netcode.Piece], error) {
	compiled, err := bridge.Compile(g)
	rules, _ := compiled.(*bridge.Rules[I, netcode.Setup, netcode.Piece])
	return rules, err
}

// New returns a member that waits for the server to say that it has joined.
func New[S, I any](cfg Config[S, I]) (*Member[S, I], error) {
	compiled, err := compile(cfg.Game)
	if err != nil {
		return nil, err
	}
	g := cfg.Game.WithDefaults()
	rules := &lobby.Rules{
		Lobby: g.Lobby, MinPlayers: g.MinPlayers, MaxPlayers: g.MaxPlayers, HasComputer: g.Computer != nil, DropIn: g.DropIn,
		CheckPieces: compiled.CheckPieces, Machine: compiled.Machine,
	}
	var input I
	game := match.Game{
		ID: g.ID, Setup: rules.Setup, Members: rules.Members, Machine: compiled.Machine, Observer: cfg.Observer, Lenient: cfg.Lenient,
		Read: func(buf []byte, state rollback.State, seat, local int) []byte {
			input = readSafely(cfg.Read, match.ValueOf[S](state), seat, local)
			return compiled.Input.Append(buf, &input)
		},
	}
	var damageAt []wire.Frame
	for _, frame := range cfg.CorruptAt {
		damageAt = append(damageAt, wire.Frame(frame))
	}
	r := &Room{roster: roster.New(cfg.Life, cfg.Network), rules: rules, secret: cfg.Seed}
	r.assemble(game, damageAt, rand.New(rand.NewChaCha8([32]byte(fmt.Appendf(nil, "%032x", cfg.Seed)))), report.NewCourier(cfg.Shelf), cfg.Token)
	if !cfg.Spectate {
		r.members.Sit()
	}
	return &Member[S, I]{Room: r}, nil
}

// readSafely presses nothing if read panics. A bot reads by looking at the state, which
// may have come from a peer, or be that of a crashed game.
func readSafely[S, I any](read func(*S, int, int) I, state *S, seat, local int) (input I) {
	defer func() { _ = recover() }()
	if read != nil && seat >= 0 {
		input = read(state, seat, local)
	}
	return input
}

// Scene calls draw with what to show now. It returns false if there is no match.
func (m *Member[S, I]) Scene(now time.Duration, draw func(*ui.Scene[S])) bool {
	if !m.screen.ShowsMatch() {
		return false
	}
	match.FillScene(m.matches.Latest(), now, m.simulating(), &m.scene)
	draw(&m.scene)
	return true
}
