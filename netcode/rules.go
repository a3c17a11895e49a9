package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
)

const (
	maxTickRate = 240
	maxIDBytes  = 64
)

// WithDefaults returns the game with its unset title, player counts and tick rate
// filled in.
func (g Game[S, I]) WithDefaults() Game[S, I] {
	name, _, _ := strings.Cut(g.ID, "/")
	g.Title = cmp.Or(g.Title, name)
	g.MaxPlayers = cmp.Or(g.MaxPlayers, MaxPlayers)
	if g.DropIn {
		g.MinPlayers = cmp.Or(g.MinPlayers, 1)
	}
	g.MinPlayers = cmp.Or(g.MinPlayers, min(2, g.MaxPlayers))
	g.TickRate = cmp.Or(g.TickRate, 60)
	return g
}

// Validate reports why the game can't work, with the fix. Everything that runs a
// game calls it first.
func (g Game[S, I]) Validate() error {
	_, err := g.compile()
	return err
}

// rules is a valid game, and the codecs of its types.
type rules[S, I any] struct {
	Game[S, I]
	input *plain.Layout[I]
	// Unless the game has its own Encode, one of these is set. Assignment copies a plain state.
	plain     *plain.Layout[S]
	schema    *graph.Schema
	inspector inspect.Inspector
	commands  commandTypes
	// keepsTagged is set for a replay whose format saved a plain state whole.
	keepsTagged bool
}

func (g Game[S, I]) compile() (*rules[S, I], error) {
	return (&rules[S, I]{Game: g.WithDefaults()}).compile()
}

func (r *rules[S, I]) compile() (*rules[S, I], error) {
	for _, step := range []func() error{r.checkFields, r.Lobby.validate, r.compileInput, r.compileState, r.compileCommands} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("game %q: %w", r.ID, err)
		}
	}
	return r, nil
}

func (r *rules[S, I]) checkFields() error {
	switch {
	case r.ID == "" || len(r.ID) > maxIDBytes:
		return fmt.Errorf(`ID needs from 1 to %d bytes, such as "race/1"`, maxIDBytes)
	case r.Start == nil || r.Step == nil:
		return errors.New("both Start and Step must be set")
	case (r.Encode == nil) != (r.Decode == nil):
		return errors.New("set both Encode and Decode, or neither")
	case slices.Contains(r.Types, nil) || slices.Contains(r.Omit, nil):
		return errors.New("Types and Omit take a value of each type, such as (*Ship)(nil), and nil has no type")
	case slices.ContainsFunc(r.Adapters, func(a Adapter) bool { return a.adapter.Type == nil }):
		return errors.New("each of Adapters must come from netcode.Adapt, with both of its functions")
	case r.MinPlayers < 1 || r.MinPlayers > r.MaxPlayers || r.MaxPlayers > MaxPlayers:
		return fmt.Errorf("MinPlayers %d and MaxPlayers %d must be in order, from 1 to %d", r.MinPlayers, r.MaxPlayers, MaxPlayers)
	case r.TickRate < 1 || r.TickRate > maxTickRate:
		return fmt.Errorf("TickRate %d must be from 1 to %d", r.TickRate, maxTickRate)
	}
	return nil
}

func (r *rules[S, I]) compileInput() (err error) {
	if r.input, err = plain.NewLayout[I](); err != nil {
		return fmt.Errorf("the input must be plain data, but %w", err)
	}
	if r.input.Size() > MaxInputBytes {
		return fmt.Errorf("the input has %d bytes and the limit is %d: use smaller integers, or bits for buttons", r.input.Size(), MaxInputBytes)
	}
	return nil
}

func init() {
	bridge.Compile = func(game any) (any, error) { return game.(interface{ forRoom() (any, error) }).forRoom() }
}

func (g Game[S, I]) forRoom() (any, error) {
	r, err := g.compile()
	if err != nil {
		return nil, err
	}
	return &bridge.Rules[I, Setup, Piece]{
		Machine: r.roomMachine, CheckSetup: r.checkSetup, CheckPieces: r.Lobby.checkPieces, CheckState: r.checkState,
		Input: r.input, EncodeCommand: r.commands.encode, StateKey: r.stateKey(), Fingerprint: r.fingerprint,
	}, nil
}
