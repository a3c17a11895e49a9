package room

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/save"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Network carries a member's packets. Its methods must not block or call back into
// the member, may drop anything, and must copy the data that they keep.
type Network = link.Network

// Store is storage that outlasts a member's program.
type Store = report.Store

// Config describes a member.
type Config[S, I any] struct {
	Game netcode.Game[S, I]
	Life proto.Life
	// Token is the one that the member joins with.
	Token string
	// Store, if set, keeps the reports that the server has yet to close.
	Store Store
	// Progress, if set, has that of the first player.
	Progress match.Progress
	// Continue, if set, is a saved match for this member's lobby to continue.
	Continue []byte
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
	scene  ui.Scene[S]
	encode func(command any) ([]byte, error)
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
	rules := lobbyRules(g, compiled)
	var input I
	game := match.Game{
		ID: g.ID, Start: rules.Start, Members: rules.Members, Observer: cfg.Observer, Lenient: cfg.Lenient,
		Extras: len(g.Commands) > 0 || g.Saves || g.Progress.Version > 0, Saves: g.Saves, Progress: cfg.Progress, Key: proto.KeyOf(cfg.Token),
		Read: func(buf []byte, state rollback.State, seat, local int) []byte {
			input = readSafely(cfg.Read, match.ValueOf[S](state), seat, local)
			return compiled.Input.Append(buf, &input)
		},
	}
	if g.ToMove != nil {
		game.ToMove = func(state rollback.State, seat int) bool {
			return readSafely(func(s *S, seat, _ int) bool { return g.ToMove(s, seat) }, match.ValueOf[S](state), seat, 0)
		}
	}
	var saved *save.File
	if cfg.Continue != nil {
		if saved, err = OpenSave(g, cfg.Continue); err != nil {
			return nil, err
		}
		game.Saved = saved.State
	}
	var damageAt []wire.Frame
	for _, frame := range cfg.CorruptAt {
		damageAt = append(damageAt, wire.Frame(frame))
	}
	r := &Room{roster: roster.New(cfg.Life, cfg.Network), rules: rules, secret: cfg.Seed}
	r.assemble(game, damageAt, rand.New(rand.NewChaCha8([32]byte(fmt.Appendf(nil, "%032x", cfg.Seed)))), report.NewCourier(cfg.Store))
	if !cfg.Spectate {
		r.members.Sit()
	}
	if saved != nil {
		r.lobby.Offer(saved)
	}
	return &Member[S, I]{Room: r, encode: compiled.EncodeCommand}, nil
}

func lobbyRules[S, I any](g netcode.Game[S, I], compiled *bridge.Rules[I, netcode.Setup, netcode.Piece]) *lobby.Rules {
	return &lobby.Rules{
		Lobby: g.Lobby, MinPlayers: g.MinPlayers, MaxPlayers: g.MaxPlayers, HasComputer: g.HasComputer(), DropIn: g.DropIn, Saves: g.Saves,
		CheckPieces: compiled.CheckPieces, CheckSetup: compiled.CheckSetup, Machine: compiled.Machine,
	}
}

// OpenSave reads a saved match, and checks that the game can continue it.
func OpenSave[S, I any](g netcode.Game[S, I], data []byte) (*save.File, error) {
	compiled, err := compile(g)
	if err != nil {
		return nil, err
	}
	f, err := save.Parse(data, g.ID)
	if err == nil {
		err = lobbyRules(g.WithDefaults(), compiled).CheckSave(&f.Header)
	}
	if err != nil {
		return nil, err
	}
	state, err := wire.Unpack(f.State, rollback.MaxStateBytes)
	if err == nil {
		err = compiled.CheckState(state)
	}
	if err != nil {
		return nil, words.Error("saves.other-build", "game", g.ID, "detail", err.Error())
	}
	return f, nil
}

// Send passes a local player's command to the rules. It alone is safe for concurrent use, also
// from within the functions that the member calls.
func (m *Member[S, I]) Send(now time.Duration, local int, command any) (netcode.Delivery, error) {
	data, err := m.encode(command)
	if err != nil {
		return nil, err
	}
	delivery, err := m.matches.Outbox.Post(now, local, data)
	if err != nil {
		return nil, err
	}
	return delivery, nil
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

// Scene calls draw with what to show now, once the rules have started. It returns false if there is no match.
func (m *Member[S, I]) Scene(now time.Duration, draw func(*ui.Scene[S])) bool {
	if !m.screen.ShowsMatch() {
		return false
	}
	if !m.matches.Latest().Waiting() {
		match.FillScene(m.matches.Latest(), now, m.simulating(), &m.scene)
		draw(&m.scene)
	}
	return true
}
