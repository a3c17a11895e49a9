//go:build !js

package desktop

import (
	"fmt"
	"slices"
	"strings"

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

func (m *roomMenu) lines() (lines []string) {
	switch view := m.view(); view.Phase {
	case ui.Playing:
		if view.Choosing {
			return append(m.rowLines(view), "", words.Say("desktop.choosing"), m.refusal)
		}
		if view.Warning == "" {
			return nil
		}
		return []string{view.Warning}
	case ui.Lobby:
		lines = m.lobbyLines(view)
	case ui.Paused:
		lines = pauseLines(view.Pause)
	case ui.Results:
		lines = append([]string{view.Verdict, ""}, resultLines(view.Outcome)...)
	default:
		lines = []string{view.Waiting}
	}
	if m.refusal != "" {
		lines = append(lines, m.refusal)
	}
	return lines
}

func (m *roomMenu) lobbyLines(view ui.View) []string {
	lines := []string{words.Say("desktop.invite", "link", m.invite), ""}
	for _, member := range view.Members[:min(len(view.Members), netcode.MaxPlayers)] {
		state := words.Say("desktop.not-ready")
		if member.Seat < 0 {
			state = words.Say("desktop.watching")
		} else if member.Ready {
			state = words.Say("desktop.ready")
		}
		lines = append(lines, fmt.Sprintf("  %-26s %s", member.Name, state))
	}
	lines = append(append(lines, ""), m.rowLines(view)...)
	for _, line := range view.Chat[max(0, len(view.Chat)-3):] {
		lines = append(lines, line.Name+": "+line.Text)
	}
	return slices.Concat(lines, []string{view.Waiting, ""}, m.helpLines(view),
		[]string{words.Say("desktop.lobby-keys"), words.Say("desktop.local-keys")})
}

func (m *roomMenu) rowLines(view ui.View) (lines []string) {
	for i, r := range m.rows(view) {
		mark := " "
		if i == m.cursor {
			mark = ">"
		}
		lines = append(lines, fmt.Sprintf("%s %-26s %s", mark, r.label, r.value))
	}
	return lines
}

// helpLines says what each player at this machine plays with.
func (m *roomMenu) helpLines(view ui.View) (lines []string) {
	places := m.couch.Places()
	for _, place := range places {
		line := summary(m.controls, place)
		if at := slices.IndexFunc(view.Members, func(p ui.Member) bool { return p.ID == view.Me && p.Local == place.Local }); at >= 0 && len(places) > 1 {
			line = view.Members[at].Name + " - " + line
		}
		lines = append(lines, line)
	}
	return lines
}

// summary says what the first key of each control does.
func summary(controls []input.Control, place input.Place) string {
	if place.Device >= 0 || place.Device == input.Nothing {
		return place.Device.Label()
	}
	names := strings.NewReplacer("Key", "", "Arrow", "", "Digit", "",
		"Mouse0", words.Say("keys.click"), "Mouse1", words.Say("keys.middle-click"), "Mouse2", words.Say("keys.right-click"))
	var labels, lines []string
	keys := map[string][]string{}
	add := func(label, key string) {
		if label != "" && keys[label] == nil {
			labels = append(labels, label)
		}
		keys[label] = append(keys[label], key)
	}
	for _, control := range controls {
		if control.Kind == input.Pointer && place.Local == 0 {
			add(control.Label, words.Say("controls.mouse"))
			continue
		}
		for _, part := range control.Parts {
			if place.Keys != nil {
				part.Keys = place.Keys[part.ID]
			}
			if len(part.Keys) > 0 {
				add(part.Label, names.Replace(part.Keys[0]))
			}
		}
	}
	for _, label := range labels {
		lines = append(lines, strings.Join(keys[label], ", ")+": "+label)
	}
	return strings.Join(lines, "  ")
}

func pauseLines(pause *ui.Pause) []string {
	switch {
	case pause == nil:
		return nil
	case pause.CanResume:
		return []string{pause.Text, words.Say("desktop.resume")}
	case pause.CanStop:
		return []string{fmt.Sprintf("%s (%d)", pause.Text, pause.Seconds), words.Say("desktop.stop-waiting")}
	case pause.Seconds > 0:
		return []string{fmt.Sprintf("%s (%d)", pause.Text, pause.Seconds)}
	}
	return []string{pause.Text}
}

func resultLines(outcome *ui.Outcome) (lines []string) {
	if outcome != nil {
		for _, player := range outcome.Players {
			if player.Name == "" {
				continue
			}
			line := fmt.Sprintf("%-26s %5d", player.Name, player.Score)
			if player.Team != "" {
				line += "  " + player.Team
			}
			if player.Won {
				line += "  " + words.Say("desktop.wins")
			}
			lines = append(lines, line)
		}
	}
	return append(lines, "", words.Say("desktop.results-keys"))
}

// replayMenu is a window's controls for a replay.
type replayMenu[S any] struct {
	player   *stage.Replay[S]
	tickRate int
}

func (m *replayMenu[S]) err() error { return nil }

func (m *replayMenu[S]) playing() bool { return false }

func (m *replayMenu[S]) press(key ebiten.Key) {
	const leapSeconds = 5
	switch status := m.player.Status(); key {
	case ebiten.KeySpace:
		m.player.Pause(!status.Paused)
	case ebiten.KeyArrowLeft:
		m.player.Seek(status.Frame - leapSeconds*m.tickRate)
	case ebiten.KeyArrowRight:
		m.player.Seek(status.Frame + leapSeconds*m.tickRate)
	case ebiten.KeyArrowUp:
		m.player.Speed(status.Speed * 2)
	case ebiten.KeyArrowDown:
		m.player.Speed(status.Speed / 2)
	}
}

func (m *replayMenu[S]) lines() []string {
	status := m.player.Status()
	lines := []string{words.Say("desktop.replay-keys", "at", status.Frame/m.tickRate, "all", status.Frames/m.tickRate, "speed", fmt.Sprint(status.Speed))}
	if status.Problem != "" {
		return append(lines, status.Problem)
	}
	if status.Verdict != "" {
		return append(lines, status.Verdict)
	}
	if status.Truncated {
		return append(lines, words.Say("desktop.cut"))
	}
	return lines
}
