//go:build !js

package desktop

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

// lines returns what the window shows of the room.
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
