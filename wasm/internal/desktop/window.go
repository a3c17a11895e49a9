//go:build !js

package desktop

import (
	"context"
	"fmt"
	"image/color"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// A menu is the text over a window's scene, and the keys that go with it.
type menu interface {
	press(ebiten.Key)
	lines() []string
	// playing reports whether the player is at the game's controls.
	playing() bool
	// err is what ended the menu's room.
	err() error
}

// window is a game on a desktop.
type window[S, I any] struct {
	*stage.Stage[S, I]
	ctx   context.Context // ends on an interrupt
	input windowInput
	menu  menu
	// volume is what the game was last told to play its own sounds at.
	volume float64

	warning string
	text    string
	panel   *ebiten.Image // the text, painted
}

func newWindow[S, I any](ctx context.Context, s *stage.Stage[S, I]) *window[S, I] {
	s.Sounds.Load()
	return &window[S, I]{Stage: s, ctx: ctx, input: windowInput{devices: s.Reader.Devices}, volume: -1}
}

func (w *window[S, I]) watch(game netcode.Game[S, I], path string) error {
	data, err := entry.ReadReplay(game, path)
	if err != nil {
		return err
	}
	player, err := stage.OpenReplay(game, data, time.Now)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	w.Source = player
	return w.open(game.Title, &replayMenu[S]{player: player, tickRate: game.TickRate})
}

func (w *window[S, I]) open(title string, menu menu) error {
	w.menu = menu
	ebiten.SetWindowTitle(title)
	ebiten.SetWindowSize(960, 640)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	if err := ebiten.RunGame(w); err != nil {
		return fmt.Errorf("the window failed: %w", err)
	}
	return menu.err()
}

// Update implements [ebiten.Game].
func (w *window[S, I]) Update() error {
	if w.ctx.Err() != nil || w.menu.err() != nil {
		return ebiten.Termination
	}
	select {
	case w.warning = <-w.Trouble.Texts:
	default:
	}
	w.input.poll()
	if w.takesText() {
		w.Reader.Typing.Add(typed())
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		switch {
		case key == ebiten.KeyEscape:
			w.menu.press(ebiten.KeyP)
		case w.takesText() && (key < ebiten.KeyF1 || key > ebiten.KeyF12):
		case w.menu.playing() && w.Reader.Devices.Binds(stage.KeyCode(key)): // The game's keys come first.
		case key == ebiten.KeyF11:
			ebiten.SetFullscreen(!ebiten.IsFullscreen())
		case key == ebiten.KeyM:
			w.Sounds.Muted.Store(!w.Sounds.Muted.Load())
		default:
			w.menu.press(key)
		}
	}
	w.Poll()
	return nil
}

// takesText reports whether the game does, in a match that runs or on a screen of its own.
func (w *window[S, I]) takesText() bool {
	if w.Shell == nil || !w.Reader.Typing.Wanted() {
		return false
	}
	front, _ := w.Shell.Front()
	return w.menu.playing() || w.Config.Screens[front.View.Phase] != nil
}

// Draw implements [ebiten.Game].
func (w *window[S, I]) Draw(screen *ebiten.Image) {
	volume := 0.0
	if !w.Paint(screen) {
		screen.Fill(color.RGBA{0x0B, 0x10, 0x20, 0xFF})
		w.Reader.Release() // What is pressed in the lobby is not for the match.
	} else if !w.Sounds.Muted.Load() {
		volume = 1
	}
	if volume != w.volume && w.Config.SetVolume != nil {
		w.volume = volume
		w.Config.SetVolume(volume)
	}
}

// DrawFinalScreen implements [ebiten.FinalScreenDrawer]. It adds the menu at the
// window's resolution, which may be far above the game's.
func (w *window[S, I]) DrawFinalScreen(screen ebiten.FinalScreen, scene *ebiten.Image, placement ebiten.GeoM) {
	screen.Clear()
	w.Stage.DrawFinalScreen(screen, scene, placement)
	lines := w.menu.lines()
	if w.warning != "" {
		lines = append(lines, w.warning)
	}
	if len(lines) == 0 {
		return
	}
	w.paintPanel(lines)
	room, size := screen.Bounds().Size(), w.panel.Bounds().Size()
	scale := max(1, min(room.X/size.X, room.Y/size.Y, room.Y/300))
	var op ebiten.DrawImageOptions
	op.GeoM.Scale(float64(scale), float64(scale))
	op.GeoM.Translate(float64((room.X-scale*size.X)/2), float64(room.Y-scale*size.Y))
	if len(lines) > 2 {
		op.GeoM.Translate(0, -float64((room.Y-scale*size.Y)/2))
	}
	screen.DrawImage(w.panel, &op)
}

func (w *window[S, I]) paintPanel(lines []string) {
	const glyphWidth, glyphHeight, margin = 6, 16, 8
	lines = wrap(lines, 76)
	text := strings.Join(lines, "\n")
	if text == w.text {
		return
	}
	columns := 0
	for _, line := range lines {
		columns = max(columns, len([]rune(line)))
	}
	if w.panel != nil {
		w.panel.Deallocate()
	}
	w.text, w.panel = text, ebiten.NewImage(columns*glyphWidth+2*margin, len(lines)*glyphHeight+margin)
	w.panel.Fill(color.RGBA{0x08, 0x0C, 0x18, 0xD8})
	ebitenutil.DebugPrintAt(w.panel, text, margin, margin/2)
}

// wrap breaks lines at spaces, and replaces what the built-in font lacks.
func wrap(lines []string, columns int) (wrapped []string) {
	for _, line := range lines {
		rest := []rune(strings.Map(latin1, line))
		for len(rest) > columns {
			cut := columns
			for cut > 0 && rest[cut] != ' ' {
				cut--
			}
			if cut == 0 {
				cut = columns
			}
			wrapped, rest = append(wrapped, string(rest[:cut])), []rune(strings.TrimLeft(string(rest[cut:]), " "))
		}
		wrapped = append(wrapped, string(rest))
	}
	return wrapped
}

func latin1(r rune) rune {
	switch {
	case r == '“' || r == '”':
		return '"'
	case r == '’':
		return '\''
	case r == '…':
		return '.'
	case r < ' ' || r > 0xFF:
		return '?'
	}
	return r
}
