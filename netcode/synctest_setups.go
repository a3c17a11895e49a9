package netcode

import (
	"fmt"
	"slices"
)

func (r *rules[S, I]) syncSetups(seed uint64) (setups []Setup) {
	for _, players := range slices.Compact([]int{r.MinPlayers, r.MaxPlayers}) {
		setups = append(setups, r.Lobby.DefaultSetup(players, seed))
	}
	setups[len(setups)-1].Players[r.MaxPlayers-1].Computer = r.HasComputer()
	return append(setups, r.Lobby.everyOption(r.MaxPlayers, seed)...)
}

// everyOption returns setups that between them have each option of each setting, and
// each option of each choice that a player can afford.
func (l Lobby) everyOption(players int, seed uint64) (setups []Setup) {
	setup := func(n int) Setup {
		for len(setups) <= n {
			setups = append(setups, l.DefaultSetup(players, seed))
		}
		return setups[n]
	}
	for i, s := range l.Settings {
		for option := range s.Options {
			setup(option).Settings[i] = option
		}
	}
	for i, c := range l.Choices {
		for option := range c.Options {
			if picks := []int{option}; c.Check(picks) == nil {
				setup(option / players).Players[option%players].Choices[i] = picks
			}
		}
	}
	return setups
}

// describe lists what a setup has in place of the defaults.
func (l Lobby) describe(setup Setup) (text string) {
	if l.checkSetup(setup) != nil {
		return ""
	}
	for i, s := range l.Settings {
		if option := setup.Settings[i]; option != s.Default {
			text += fmt.Sprintf(", %s %q", s.Label, s.Options[option])
		}
	}
	for seat, p := range setup.Players {
		for i, c := range l.Choices {
			if picks := p.Choices[i]; !slices.Equal(picks, c.defaultPicks()) {
				text += fmt.Sprintf(", seat %d's %s %v", seat, c.Label, picks)
			}
		}
	}
	return text
}
