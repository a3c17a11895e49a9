//go:build !js

package desktop

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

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
