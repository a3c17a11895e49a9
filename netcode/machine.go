package netcode

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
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
	// plain is set if assignment copies a state.
	plain bool
}

func (g Game[S, I]) compile() (*rules[S, I], error) {
	r := &rules[S, I]{Game: g.WithDefaults(), plain: g.Encode == nil}
	if err := cmp.Or(r.checkFields(), r.Lobby.validate(), r.compileInput(), r.compileState()); err != nil {
		return nil, fmt.Errorf("game %q: %w", g.ID, err)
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

func (r *rules[S, I]) compileState() error {
	if !r.plain {
		return nil
	}
	layout, err := plain.NewLayout[S]()
	if err != nil {
		return fmt.Errorf("%w; or set Encode and Decode", err)
	}
	r.Encode, r.Decode = layout.Append, layout.Decode
	return checkStateSize[S](layout.Size())
}

func checkStateSize[S any](size int) error {
	if size > MaxStateBytes {
		return fmt.Errorf("%s takes %d bytes and the limit is %d MiB: keep what never changes outside it",
			plain.TypeName(reflect.TypeFor[S]()), size, MaxStateBytes>>20)
	}
	return nil
}

// Machine starts a match in the form that this module's other packages run. It is
// of no use to a game, and its result's type is not part of the API.
func (g Game[S, I]) Machine(setup Setup) (*rollback.Machine, error) {
	r, err := g.compile()
	if err != nil {
		return nil, err
	}
	return r.machine(setup)
}

func (r *rules[S, I]) machine(setup Setup) (_ *rollback.Machine, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the game panicked as it started: %v", p)
		}
	}()
	if n := len(setup.Players); n < r.MinPlayers || n > r.MaxPlayers {
		return nil, fmt.Errorf("%s takes from %d to %d players, not %d", r.Title, r.MinPlayers, r.MaxPlayers, n)
	}
	if err := r.Lobby.checkSetup(setup); err != nil {
		return nil, err
	}
	m := &match[S, I]{rules: r, inputs: make([]I, len(setup.Players))}
	for seat, p := range setup.Players {
		if p.Computer {
			m.computers |= SeatsOf(seat)
		}
	}
	if m.computers != 0 && r.Computer == nil {
		return nil, fmt.Errorf("%s has no computer player", r.Title)
	}
	start := &state[S, I]{match: m, value: r.Start(setup)}
	m.newState().CopyFrom(start) // A state that can't be saved fails here, not in the match.
	return &rollback.Machine{
		Slots: len(setup.Players), InputBytes: r.input.Size(), TickRate: r.TickRate,
		Start: start, New: m.newState,
	}, nil
}

// match is what the states of one match share.
type match[S, I any] struct {
	*rules[S, I]
	computers Seats

	frame   Frame[I]
	inputs  []I
	scratch []byte
}

func (m *match[S, I]) newState() rollback.State { return &state[S, I]{match: m} }

// state is the rollback.State of a game.
type state[S, I any] struct {
	match *match[S, I]
	value S
}

func (s *state[S, I]) Value() any               { return &s.value }
func (s *state[S, I]) Append(buf []byte) []byte { return s.match.Encode(buf, &s.value) }
func (s *state[S, I]) Decode(data []byte) error { return s.match.Decode(data, &s.value) }

func (s *state[S, I]) CopyFrom(other rollback.State) {
	m := s.match
	if m.plain {
		s.value = *valueOf[S](other)
		return
	}
	m.scratch = other.Append(m.scratch[:0])
	if err := checkStateSize[S](len(m.scratch)); err != nil {
		panic(err)
	}
	if err := s.Decode(m.scratch); err != nil {
		panic(fmt.Errorf("what Encode wrote does not Decode: %w", err))
	}
}

func (s *state[S, I]) Step(step *rollback.Step) {
	m, f := s.match, &s.match.frame
	*f = Frame[I]{Number: Tick(step.Frame), Inputs: m.inputs, Present: m.computers, events: f.events[:0]}
	clear(m.inputs)
	for seat := range m.inputs {
		if m.computers.Has(seat) {
			m.inputs[seat] = m.Computer(&s.value, seat)
		} else if data := step.Inputs[seat]; data != nil {
			_ = m.input.Decode(data, &m.inputs[seat]) // a cell has the layout's size
			f.Present |= 1 << seat
		}
	}
	m.Step(&s.value, f)
	for _, e := range f.events {
		step.Events = append(step.Events, rollback.Event(e))
	}
	step.Ended, step.Winners, step.Scores = f.ended, uint8(f.result.Winners), f.result.Scores
}

func valueOf[S any](s rollback.State) *S { return s.Value().(*S) } //nolint:forcetypeassert // A match has one type of state.

// resultOf returns the result of a world in which the match is over.
func resultOf(w *rollback.World) (Result, bool) {
	return Result{Winners: Seats(w.Winners), Scores: w.Scores}, w.Over == rollback.ByRules || w.Over == rollback.ByAgreement
}
