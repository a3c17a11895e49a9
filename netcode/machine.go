package netcode

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/graph"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// machine starts a match outside a room, in the form that package rollback runs. The setup has the players' progress.
func (r *rules[S, I]) machine(setup Setup) (*rollback.Machine, error) {
	m, err := r.roomMachine(setup, nil)
	if err == nil && m.Progress {
		for _, p := range setup.Players {
			m.Handed = append(m.Handed, p.Progress)
		}
	}
	return m, err
}

// roomMachine starts or continues a match in which the progress has yet to land.
func (r *rules[S, I]) roomMachine(setup Setup, saved *rollback.Continuation) (_ *rollback.Machine, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the game panicked as it started: %v", p)
		}
	}()
	if err := r.checkSetup(setup); err != nil {
		return nil, err
	}
	m := r.newMatch()
	if m.inputs = make([]I, len(setup.Players)); r.DropIn {
		m.inputs = make([]I, r.MaxPlayers)
	}
	starters, err := m.seatStarters(setup, saved)
	if err != nil {
		return nil, err
	}
	start, err := m.start(setup)
	if err != nil {
		return nil, err
	}
	m.newState().CopyFrom(start) // A state that can't be saved fails here, not in the match.
	machine := &rollback.Machine{
		Slots: len(m.inputs), Starters: starters, DropIn: r.DropIn, InputBytes: r.input.Size(), TickRate: r.TickRate,
		Commands: len(r.Commands) > 0, Progress: r.Progress.Version > 0, Continued: saved,
		Start: start, New: m.newState, Inspector: r.inspector,
		StartWith: func(progress [MaxPlayers][]byte) rollback.State { return m.startWith(setup.clone(), progress) },
	}
	for _, field := range plain.Fields[I]() {
		machine.InputFields = append(machine.InputFields, field.Bytes)
	}
	if r.Score != nil {
		machine.Score = m.score
	}
	if r.Predict != nil {
		machine.Predict = m.predict
	}
	return machine, nil
}

func (r *rules[S, I]) checkSetup(setup Setup) error {
	return cmp.Or(bridge.CheckPlayers(r.Title, r.MinPlayers, r.MaxPlayers, len(setup.Players)), r.Lobby.checkSetup(setup))
}

// seatStarters returns who has each slot at first, and notes the computers' seats.
func (m *match[S, I]) seatStarters(setup Setup, saved *rollback.Continuation) (*rollback.Lineup, error) {
	var starters []rollback.Starter
	for seat, p := range setup.Players {
		starters = append(starters, rollback.Starter{Seat: seat, Name: p.Name, Computer: p.Computer, Choices: p.Choices})
	}
	if saved != nil {
		if starters = saved.Starters; !saved.Fits(len(m.inputs), m.DropIn) {
			return nil, errors.New("the players do not fit the seats of the saved match")
		}
	}
	var people [MaxPlayers]rollback.Person
	for slot, s := range starters {
		if err := m.Lobby.checkChoices(s.Choices); err != nil {
			return nil, err
		}
		if people[slot] = (rollback.Person{Name: s.Name, Playing: true, Computer: s.Computer, Choices: s.Choices}); s.Computer {
			m.computers |= SeatsOf(s.Seat)
		}
	}
	if m.computers != 0 && !m.HasComputer() {
		return nil, fmt.Errorf("%s has no computer player", m.Title)
	}
	return rollback.NewLineup(people), nil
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

// startWith is start within a frame, which fails by a panic.
func (m *match[S, I]) startWith(setup Setup, progress [MaxPlayers][]byte) rollback.State {
	for seat := range setup.Players {
		setup.Players[seat].Progress = progress[seat]
	}
	start, err := m.start(setup)
	if err != nil {
		panic(unsavable + err.Error())
	}
	return start
}

// predict leaves next as it is if Predict panics. A guess is never worth a match, and SyncTest reports it.
func (m *match[S, I]) predict(next, beforeLast, last []byte) {
	defer func() { _ = recover() }()
	m.input.DecodeSized(beforeLast, &m.guess[0])
	m.input.DecodeSized(last, &m.guess[1])
	m.guess[2] = m.Predict(m.guess[0], m.guess[1])
	m.input.Append(next[:0], &m.guess[2])
}

func (m *match[S, I]) score(s rollback.State, seat int) int32 {
	defer func() { _ = recover() }() // The result stands without it.
	value, _ := s.Value().(*S)
	return m.Score(value, seat)
}

func (m *match[S, I]) newState() rollback.State { return &state[S, I]{match: m, value: new(S)} }

func (m *match[S, I]) step(s *S, step *rollback.Step) {
	f := &m.frame
	f.Number, f.Inputs, f.Present, f.events, f.ended = Tick(step.Number), m.inputs, m.computers, f.events[:0], false
	f.Commands, f.announced = f.Commands[:0], f.announced[:0]
	for _, order := range step.Orders {
		if value := m.commands.decode(order.Data); value != nil {
			f.Commands = append(f.Commands, Command{order.Seat, value})
		}
	}
	if m.Progress.Version > 0 {
		f.progress = progressBySeat{data: step.Progress}
	} else if f.progress.replaced != 0 {
		f.progress = progressBySeat{}
	}
	computers := m.computers
	if m.DropIn {
		computers = f.seat(step)
	}
	clear(m.inputs)
	for seat := range m.inputs {
		if computers.Has(seat) && m.Computer != nil {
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
	for _, e := range f.announced {
		step.Announced = append(step.Announced, rollback.Event(e))
	}
	if step.Read, step.Replaced = uint8(f.progress.read), uint8(f.progress.replaced); step.Replaced != 0 {
		step.Progress = f.progress.data
	}
	if step.Ended = f.ended; f.ended {
		f.result.report(step)
	}
}

// seat fills in who plays in a drop-in match. It returns the computers that the state knows of.
func (f *Frame[I]) seat(step *rollback.Step) (computers Seats) {
	f.Present, f.Departures, f.Arrivals, computers = Seats(step.Playing), Seats(step.Departures), f.Arrivals[:0], Seats(step.Computers)
	for _, a := range step.Arrivals {
		p := Player{Name: a.Person.Name, Computer: a.Person.Computer, Choices: cloneChoices(a.Person.Choices), Progress: f.Progress(a.Seat)}
		f.Arrivals, computers = append(f.Arrivals, Arrival{a.Seat, p, a.Back}), computers&^SeatsOf(a.Seat)
	}
	return computers
}
