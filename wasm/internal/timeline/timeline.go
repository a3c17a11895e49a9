// Package timeline records what rollback did to each recent frame of a match, for /dev.
package timeline

import (
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// length is the number of frames that are kept.
const length = 600

// Frame is the story of one frame on one player's machine. Its twin is in web/dev/types.d.ts.
type Frame struct {
	Number netcode.Tick `json:"number"`
	// Lead is how many unconfirmed frames there were when it was new.
	Lead int `json:"lead"`
	// Again counts the times that it was simulated again.
	Again int `json:"again"`
	// Mispredicted has the seats whose input was not what had been guessed.
	Mispredicted []int           `json:"mispredicted"`
	Events       []netcode.Event `json:"events"`
	// Commands describes those that landed in it.
	Commands []string `json:"commands"`
}

// Timeline follows one game. It is not safe for concurrent use.
type Timeline[S, I any] struct {
	frames  []Frame // the latest, in order
	guessed [length][]I
	lead    int
}

// Watch returns the game with a Start and a Step that the timeline hears of.
func (t *Timeline[S, I]) Watch(game netcode.Game[S, I]) netcode.Game[S, I] {
	start, step := game.Start, game.Step
	game.Start = func(setup netcode.Setup) S {
		t.frames = nil
		return start(setup)
	}
	game.Step = func(state *S, f *netcode.Frame[I]) {
		step(state, f)
		t.note(f)
	}
	return game
}

func (t *Timeline[S, I]) note(f *netcode.Frame[I]) {
	guessed := &t.guessed[f.Number%length]
	i, known := t.find(f.Number)
	switch {
	case known:
		frame := &t.frames[i]
		frame.Again++
		frame.Events, frame.Commands, frame.Mispredicted = slices.Clone(f.Events()), describe(f.Commands), nil
		for seat, input := range f.Inputs {
			if any(input) != any((*guessed)[seat]) {
				frame.Mispredicted = append(frame.Mispredicted, seat)
			}
		}
	case i == len(t.frames):
		first, _ := t.find(f.Number - length + 1)
		t.frames = append(t.frames[first:], Frame{Number: f.Number, Lead: t.lead, Events: slices.Clone(f.Events()), Commands: describe(f.Commands)})
		*guessed = append((*guessed)[:0], f.Inputs...)
	}
}

func describe(commands []netcode.Command) (texts []string) {
	for _, c := range commands {
		texts = append(texts, fmt.Sprintf("Command from seat %d: %T%.200s", c.Seat, c.Value, fmt.Sprintf("%+v", c.Value)))
	}
	return texts
}

func (t *Timeline[S, I]) find(number netcode.Tick) (int, bool) {
	return slices.BinarySearchFunc(t.frames, number, func(f Frame, number netcode.Tick) int { return int(f.Number - number) })
}

// SetLead records how many frames are unconfirmed now.
func (t *Timeline[S, I]) SetLead(frames int) { t.lead = frames }

// Since returns the frames from one on. They are valid until the next step.
func (t *Timeline[S, I]) Since(number netcode.Tick) []Frame {
	i, _ := t.find(number)
	return t.frames[i:]
}
