package netcode

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// machine starts a match, in the form that package rollback runs.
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
	machine := &rollback.Machine{
		Slots: len(setup.Players), InputBytes: r.input.Size(), TickRate: r.TickRate,
		Start: start, New: m.newState,
	}
	for _, field := range plain.Fields[I]() {
		machine.InputFields = append(machine.InputFields, field.Bytes)
	}
	if r.Predict != nil {
		machine.Predict = m.predict
	}
	return machine, nil
}

// match is what the states of one match share.
type match[S, I any] struct {
	*rules[S, I]
	computers Seats

	frame   Frame[I]
	inputs  []I
	scratch []byte
	// guess holds the arguments and the result of Predict.
	guess [3]I
}

// predict leaves next as it is if Predict panics. A guess is never worth a match.
func (m *match[S, I]) predict(next, beforeLast, last []byte) {
	defer func() { _ = recover() }()
	m.input.DecodeSized(beforeLast, &m.guess[0])
	m.input.DecodeSized(last, &m.guess[1])
	m.guess[2] = m.Predict(m.guess[0], m.guess[1])
	m.input.Append(next[:0], &m.guess[2])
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
			m.input.DecodeSized(data, &m.inputs[seat])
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
