// Gadgets uses every kind of input and sound, and prints what reaches it. Its files are plain tones.
package main

import (
	"encoding/json"
	"fmt"
	"image/color"
	"io/fs"
	"log"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"
	"github.com/hajimehoshi/ebiten/v2/audio/vorbis"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/files"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type input struct {
	Move   play.Tilt
	At     play.Point
	Gas    int8
	Click  bool
	Jump   bool
	Ebiten struct {
		Held, Tap, Click, Gamepad, Caps bool
		Cursor, Touch                   play.Point
	}
}

type state struct {
	Input               input
	Jumps, Taps, Clicks int32
	Hats                [netcode.MaxPlayers]int32
}

const beep, hum = 1, 2

var game = netcode.Game[state, input]{
	ID: "gadgets/1", Title: "Gadgets", DropIn: true,
	Lobby: netcode.Lobby{Choices: []netcode.Choice{{Label: "Hat", Options: []netcode.Option{{Label: "Cap"}, {Label: "Helmet"}}}}},
	Start: func(netcode.Setup) state { return state{} },
	Step: func(s *state, f *netcode.Frame[input]) {
		for _, a := range f.Arrivals {
			s.Hats[a.Seat] = int32(a.Choices[0][0])
		}
		if s.Input = f.Inputs[0]; s.Input.Jump {
			s.Jumps++
			f.Emit(netcode.Event{Kind: beep + int(s.Jumps%2), X: -1})
		}
		if s.Input.Ebiten.Tap {
			s.Taps++
		}
		if s.Input.Ebiten.Click {
			s.Clicks++
		}
	},
}

var (
	move   = &play.Stick{Label: "Move", Keys: []play.Cross{play.WASD}, Gamepad: play.LeftStick}
	cursor = &play.Pointer{Label: "Point"}
	click  = &play.Button{Label: "Pick", Mouse: []ebiten.MouseButton{ebiten.MouseButtonLeft}}
	jump   = &play.Button{Label: "Jump", Keys: []ebiten.Key{ebiten.KeyP}}
	gas    = &play.Trigger{Label: "Gas", Gamepad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonFrontBottomRight}}
)

func point(x, y int) play.Point { return play.Point{X: int16(x), Y: int16(y)} }

func read(r *play.Reading, _ *state, _ int) input {
	in := input{Move: r.Tilt(move), Gas: r.Pull(gas), Click: r.Held(click), Jump: r.Pressed(jump)}
	in.At, _ = r.Point(cursor)
	own := &in.Ebiten
	own.Held, own.Tap = ebiten.IsKeyPressed(ebiten.KeyH), inpututil.IsKeyJustPressed(ebiten.KeyJ)
	own.Caps = ebiten.IsCapsLockOn()
	own.Click, own.Cursor = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft), point(ebiten.CursorPosition())
	for _, id := range ebiten.AppendTouchIDs(nil) {
		own.Touch = point(ebiten.TouchPosition(id))
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		own.Gamepad = ebiten.IsStandardGamepadButtonPressed(id, ebiten.StandardGamepadButtonRightTop)
	}
	return in
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	stream := must(vorbis.DecodeF32(must(files.FS.Open("music/hum.ogg"))))
	music := must(audio.NewContext(stream.SampleRate()).NewPlayerF32(audio.NewInfiniteLoopF32(stream, stream.Length())))
	printed, tapsInDraw := "", 0
	draw := func(screen *ebiten.Image, scene *ui.Scene[state]) {
		music.Play()
		screen.Fill(color.RGBA{0, 0, 0xFF, 0xFF})
		for y := range 200 {
			screen.Set(200, y, color.RGBA{0xFF, 0, 0, 0xFF})
		}
		if inpututil.IsKeyJustPressed(ebiten.KeyJ) {
			tapsInDraw++
		}
		if now := string(must(json.Marshal(map[string]any{"state": scene.State, "tapsInDraw": tapsInDraw}))); now != printed {
			printed = now
			fmt.Println(now)
		}
	}
	log.Fatal(play.Run(game, play.Options[state, input]{
		Controls: []play.Control{move, cursor, click, jump, gas}, ReadControls: read,
		Draw: draw, Width: 300, Height: 200, Crisp: true,
		SoundFiles: map[int][]byte{beep: must(fs.ReadFile(files.FS, "beep.wav")), hum: must(fs.ReadFile(files.FS, "music/hum.ogg"))},
		Mix:        func(e netcode.Event, _ *ui.Scene[state]) (pan, volume float64) { return float64(e.X), 0.5 },
	}))
}
