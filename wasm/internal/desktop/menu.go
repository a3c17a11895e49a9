//go:build !js

package desktop

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// roomMenu is a window's lobby, pause screen and results.
type roomMenu struct {
	room interface {
		stage.Room
		Changed() <-chan struct{}
	}
	invite   string
	lobby    netcode.Lobby
	controls []input.Control
	couch    *input.Couch

	latest  ui.View
	cursor  int    // an index into rows
	refusal string // of the last command
}

func (m *roomMenu) view() ui.View {
	select {
	case <-m.room.Changed():
		m.latest = m.room.View()
		m.couch.Seat(stage.Companions(m.latest))
	default:
	}
	stage.AnswerKnocks(m.couch, m.room)
	return m.latest
}

func (m *roomMenu) err() error {
	if problem := m.view().Problem; problem != nil {
		return problem
	}
	return nil
}

func (m *roomMenu) playing() bool { return m.view().Phase == ui.Playing && !m.latest.Choosing }

func (m *roomMenu) press(key ebiten.Key) {
	if command, ok := m.command(m.view(), key); ok {
		m.do(command)
	}
}

func (m *roomMenu) do(command ui.Command) {
	m.refusal = ""
	if err := stage.Do(m.couch, m.room, command); err != nil {
		m.refusal = err.Error()
	}
}

func (m *roomMenu) command(view ui.View, key ebiten.Key) (ui.Command, bool) {
	switch view.Phase {
	case ui.Lobby:
		return m.lobbyCommand(view, key)
	case ui.Playing:
		if view.Choosing {
			return m.lobbyCommand(view, key)
		}
		return ui.Command{Do: ui.PauseMatch}, key == ebiten.KeyP
	case ui.Paused:
		if view.Pause != nil && view.Pause.Starting {
			return ui.Command{Do: ui.PauseMatch}, key == ebiten.KeyP
		}
		if view.Pause != nil && view.Pause.CanStop {
			return ui.Command{Do: ui.Stop, Value: 1}, key == ebiten.KeyEnter
		}
		return ui.Command{Do: ui.Resume}, key == ebiten.KeyP || key == ebiten.KeyEnter
	case ui.Results:
		if key == ebiten.KeyL {
			return ui.Command{Do: ui.ToLobby}, true
		}
		return ui.Command{Do: ui.Rematch}, key == ebiten.KeyEnter
	}
	return ui.Command{}, false
}

func (m *roomMenu) lobbyCommand(view ui.View, key ebiten.Key) (ui.Command, bool) {
	me, rows := self(view), m.rows(view)
	computers := len(slices.DeleteFunc(slices.Clone(view.Members), func(p ui.Member) bool { return !p.Computer }))
	m.cursor = max(0, min(m.cursor, len(rows)-1))
	switch {
	case key == ebiten.KeyEnter && me.Seat < 0 && !view.Choosing:
		return ui.Command{Do: ui.Sit}, true
	case key == ebiten.KeyEnter && me.Ready:
		return ui.Command{Do: ui.Unready}, true
	case key == ebiten.KeyEnter:
		return ui.Command{Do: ui.Ready}, true
	case key == ebiten.KeyC:
		return ui.Command{Do: ui.Computers, Value: computers + 1}, true
	case key == ebiten.KeyV:
		return ui.Command{Do: ui.Computers, Value: computers - 1}, computers > 0
	case key == ebiten.KeyA:
		return stage.AddLocal(view), true
	case key == ebiten.KeyS && len(stage.Companions(view)) > 0:
		return ui.Command{Do: ui.RemoveLocal, Local: slices.Max(stage.Companions(view))}, true
	case len(rows) == 0:
	case key == ebiten.KeyArrowUp:
		m.cursor = (m.cursor + len(rows) - 1) % len(rows)
	case key == ebiten.KeyArrowDown:
		m.cursor = (m.cursor + 1) % len(rows)
	case key == ebiten.KeyArrowLeft:
		return rows[m.cursor].turn(-1), true
	case key == ebiten.KeyArrowRight:
		return rows[m.cursor].turn(1), true
	}
	return ui.Command{}, false
}

func self(view ui.View) ui.Member {
	for _, member := range view.Members {
		if member.ID == view.Me && member.Local == 0 {
			return member
		}
	}
	return ui.Member{Seat: -1}
}

// row is a line of the lobby that Left and Right turn through its options.
type row struct {
	label, value string
	turn         func(step int) ui.Command
}

func (m *roomMenu) rows(view ui.View) (rows []row) {
	if view.Saved != nil {
		names, seat := view.Saved.Names, max(self(view).Seat, 0)
		return []row{{words.Say("desktop.saved-seat"), names[seat], func(step int) ui.Command {
			return ui.Command{Do: ui.TakeSeat, Value: (seat + step + len(names)) % len(names)}
		}}}
	}
	for i, chosen := range view.Settings {
		if view.Choosing {
			break
		}
		options := m.lobby.Settings[i].Options
		rows = append(rows, row{m.lobby.Settings[i].Label, options[chosen], func(step int) ui.Command {
			return ui.Command{Do: ui.Set, Index: i, Value: (chosen + step + len(options)) % len(options)}
		}})
	}
	for _, player := range view.Members {
		if player.ID != view.Me {
			continue
		}
		for _, r := range m.choiceRows(player) {
			if len(stage.Companions(view)) > 0 {
				r.label = player.Name + ": " + r.label
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func (m *roomMenu) choiceRows(player ui.Member) (rows []row) {
	for i, picks := range player.Choices {
		choice := m.lobby.Choices[i]
		for place := range min(len(picks)+1, max(choice.Max, 1)) {
			r := row{label: choice.Label, value: "-", turn: func(step int) ui.Command {
				return ui.Command{Do: ui.Choose, Local: player.Local, Index: i, Picks: turnPick(choice, picks, place, step)}
			}}
			if choice.Max > 1 {
				r.label = fmt.Sprint(choice.Label, " ", place+1)
			}
			if place < len(picks) {
				r.value = choice.Options[picks[place]].Label
			}
			rows = append(rows, r)
		}
	}
	return rows
}

// turnPick changes one pick to the next option that the choice allows. Between
// the last option and the first comes no pick at all.
func turnPick(choice netcode.Choice, picks []int, place, step int) []int {
	none := len(choice.Options)
	padded := append(slices.Clone(picks), none)
	for range none {
		padded[place] = (padded[place] + step + none + 1) % (none + 1)
		if turned := slices.DeleteFunc(slices.Clone(padded), func(p int) bool { return p == none }); choice.Check(turned) == nil {
			return turned
		}
	}
	return picks
}
