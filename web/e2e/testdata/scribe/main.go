// Command scribe is a game that prints what reaches its rules, and whose computer thinks for three seconds without a break.
package main

import (
	"fmt"
	"image/color"
	"log"
	"math"
	"os"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/audio"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

type (
	state struct {
		Notches, Letters, Thoughts int
		Text                       string
	}
	input   struct{ Notches, Letters int8 }
	thought struct{}
)

func step(s *state, f *netcode.Frame[input]) {
	for _, in := range f.Inputs {
		s.Notches, s.Letters = s.Notches+int(in.Notches), s.Letters+int(in.Letters)
	}
	for _, c := range f.Commands {
		if text, ok := c.Value.(string); ok {
			s.Text += text
		} else {
			s.Thoughts++
		}
	}
}

func think(s *state, _ int) any {
	if s.Text == "q" {
		os.Exit(1)
	}
	for start := time.Now(); time.Since(start) < 3*time.Second; { // It is to keep its thread busy.
	}
	return thought{}
}

func read(r *play.Reading, _ *state, _ int) input {
	if text := r.Typed(); text != "" {
		_, _ = r.Send(text)
	}
	_, turn := ebiten.Wheel()
	return input{int8(math.Round(turn / 100)), int8(len(ebiten.AppendInputChars(nil)))}
}

func main() {
	// A ported game does such things first, and so does its copy in the worker.
	ebiten.SetWindowTitle("Scribe")
	ebiten.SetWindowSize(640, 480)
	ebiten.SetCursorShape(ebiten.CursorShapeText)
	ebiten.SetCursorMode(ebiten.CursorModeVisible)
	ebiten.NewImage(8, 8).Fill(color.White)
	audio.NewContext(play.SampleRate).NewPlayerF32FromBytes(make([]byte, 64)).SetVolume(0.5)

	var shown state
	log.Fatal(play.Run(netcode.Game[state, input]{
		ID: "scribe/1", TickRate: 20, Start: func(netcode.Setup) state { return state{} }, Step: step,
		Commands: []any{"", thought{}}, Think: think, ToMove: func(s *state, _ int) bool { return s.Thoughts < 2 },
	}, play.Options[state, input]{ReadControls: read, Draw: func(_ *ebiten.Image, scene *ui.Scene[state]) {
		if s := *scene.Confirmed; s != shown {
			shown = s
			fmt.Printf("%d notches, %d letters, %d thoughts, %q\n", s.Notches, s.Letters, s.Thoughts, s.Text)
		}
	}}))
}
