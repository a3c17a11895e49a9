package netcode

import (
	"errors"
	"fmt"
)

// Think answers a room's question by [Game.Think]. A question is a seat and a saved state, and an
// answer is a command, or empty for none. It is the far end of the option Think of netcode/peer.
func Think[S, I any](g Game[S, I], question []byte) (answer []byte, err error) {
	r, err := g.compile()
	if err != nil {
		return nil, err
	}
	if r.Think == nil || len(question) == 0 {
		return nil, errors.New("that is no question for this game's Think")
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("Think panicked: %v", p)
		}
	}()
	state := r.newMatch().newState()
	if err := state.Decode(question[1:]); err != nil {
		return nil, err
	}
	if command := r.Think(valueOf[S](state), int(question[0])); command != nil {
		return r.commands.encode(command)
	}
	return nil, nil
}

// HasComputer reports whether the game has computer players, by Computer or by Think.
func (g Game[S, I]) HasComputer() bool { return g.Computer != nil || g.Think != nil }
