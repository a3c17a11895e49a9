package netcode

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// orders is the commands of a match in [SyncTest].
type orders[S, I any] struct {
	*rules[S, I]
	rng *rand.Rand
	// thoughts is how many more may come from Think, and with -1 they are all random.
	thoughts int
}

// next returns those for the frame after a world.
func (o *orders[S, I]) next(m *rollback.Machine, w *rollback.World, frame rollback.Frame) (extras []rollback.Extra, err error) {
	for slot, seat := range w.SeatOf[:m.Slots] {
		if !m.Commands || !m.Who(w, slot).Playing {
			continue
		}
		data, err := o.command(w, int(seat))
		if err != nil {
			return nil, err
		}
		e := rollback.Extra{Frame: frame, Kind: rollback.Command, Slot: slot, For: slot, Number: w.Books.Accounts[slot].Commands + 1, Data: data}
		if m.Who(w, slot).Computer {
			e.Slot = 0 // Every slot has input here.
		}
		if data != nil {
			extras = append(extras, e)
		}
	}
	slices.SortStableFunc(extras, func(a, b rollback.Extra) int { return a.Slot - b.Slot })
	return extras, nil
}

func (o *orders[S, I]) command(w *rollback.World, seat int) (_ []byte, err error) {
	const meanFrames = 4
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("ToMove panicked: %v", p)
		}
	}()
	switch {
	case o.thoughts < 0 && o.rng.IntN(meanFrames) == 0:
		return o.commands.encode(inspect.Vary(o.rng, o.Commands[o.rng.IntN(len(o.Commands))]))
	case o.thoughts > 0 && o.ToMove(valueOf[S](w.State), seat):
		o.thoughts--
		return Think(o.Game, rollback.Question(w, seat))
	}
	return nil, nil
}

// describe names the commands in a row, for an error.
func (o *orders[S, I]) describe(row rollback.Row) (text string) {
	for _, e := range row.Extras {
		if e.Kind == rollback.Command {
			text += fmt.Sprintf(" Seat %d had just sent %#v.", e.For, o.commands.decode(e.Data))
		}
	}
	if text != "" && o.thoughts < 0 {
		text += " A player can send any value, so Step must check it."
	}
	return text
}
