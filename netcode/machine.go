package netcode

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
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
	if err := bridge.CheckPlayers(r.Title, r.MinPlayers, r.MaxPlayers, len(setup.Players)); err != nil {
		return nil, err
	}
	if err := r.Lobby.checkSetup(setup); err != nil {
		return nil, err
	}
	m := r.newMatch()
	if m.inputs = make([]I, len(setup.Players)); r.DropIn {
		m.inputs = make([]I, r.MaxPlayers)
	}
	var starters [MaxPlayers]rollback.Person
	for seat, p := range setup.Players {
		starters[seat] = rollback.Person{Name: p.Name, Playing: true, Computer: p.Computer, Choices: p.Choices}
		if p.Computer {
			m.computers |= SeatsOf(seat)
		}
	}
	if m.computers != 0 && r.Computer == nil {
		return nil, fmt.Errorf("%s has no computer player", r.Title)
	}
	start, err := m.start(setup)
	if err != nil {
		return nil, err
	}
	m.newState().CopyFrom(start) // A state that can't be saved fails here, not in the match.
	machine := &rollback.Machine{
		Slots: len(m.inputs), Starters: rollback.NewLineup(starters), DropIn: r.DropIn, InputBytes: r.input.Size(), TickRate: r.TickRate,
		Start: start, New: m.newState, Inspector: r.inspector,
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
	// These are set if there is a schema.
	saver  *graph.Saver
	loader *graph.Loader
	copier *graph.Copier
	// guess holds the arguments and the result of Predict.
	guess [3]I
}

func (r *rules[S, I]) newMatch() *match[S, I] {
	m := &match[S, I]{rules: r}
	if r.schema != nil {
		m.saver, m.loader = r.schema.NewSaver(MaxStateBytes), r.schema.NewLoader()
		m.copier = graph.NewCopier(m.saver, m.loader)
	}
	return m
}

func (m *match[S, I]) start(setup Setup) (*state[S, I], error) {
	value := new(m.Start(setup.clone())) // The room and the replay keep the setup.
	if m.schema != nil {
		original, err := m.saver.Original(value)
		if err != nil {
			return nil, explainSaving[S](err)
		}
		value = original.(*S) //nolint:forcetypeassert // It returns the type that it is given.
	}
	if m.Restore != nil {
		m.Restore(value)
	}
	return &state[S, I]{match: m, value: value}, nil
}

// predict leaves next as it is if Predict panics. A guess is never worth a match, and SyncTest reports it.
func (m *match[S, I]) predict(next, beforeLast, last []byte) {
	defer func() { _ = recover() }()
	m.input.DecodeSized(beforeLast, &m.guess[0])
	m.input.DecodeSized(last, &m.guess[1])
	m.guess[2] = m.Predict(m.guess[0], m.guess[1])
	m.input.Append(next[:0], &m.guess[2])
}

func (m *match[S, I]) newState() rollback.State { return &state[S, I]{match: m, value: new(S)} }

func (m *match[S, I]) step(s *S, step *rollback.Step) {
	f := &m.frame
	f.Number, f.Inputs, f.Present, f.events, f.ended = Tick(step.Frame), m.inputs, m.computers, f.events[:0], false
	computers := m.computers
	if m.DropIn {
		computers = f.seat(step)
	}
	clear(m.inputs)
	for seat := range m.inputs {
		if computers.Has(seat) {
			m.inputs[seat] = m.Computer(s, seat)
		} else if data := step.Inputs[seat]; data != nil {
			m.input.DecodeSized(data, &m.inputs[seat])
			f.Present |= 1 << seat
		}
	}
	m.Step(s, f)
	for _, e := range f.events {
		step.Events = append(step.Events, rollback.Event(e))
	}
	if step.Ended = f.ended; f.ended {
		f.result.report(step)
	}
}

// seat fills in who plays in a drop-in match. It returns the computers that the state knows of.
func (f *Frame[I]) seat(step *rollback.Step) (computers Seats) {
	f.Present, f.Departures, f.Arrivals, computers = Seats(step.Playing), Seats(step.Departures), f.Arrivals[:0], Seats(step.Computers)
	for _, a := range step.Arrivals {
		p := Player{Name: a.Person.Name, Computer: a.Person.Computer, Choices: cloneChoices(a.Person.Choices)}
		f.Arrivals, computers = append(f.Arrivals, Arrival{a.Seat, p, a.Back}), computers&^SeatsOf(a.Seat)
	}
	return computers
}
