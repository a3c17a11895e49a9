// Siege is a twin-stick shooter for one to four, who keep a lantern lit through eight waves.
//
// Its rules are written as any Ebitengine game's are, with floats, pointers, an interface and
// a random source. It shows a game's own controls, music and look, and drop-in.
package main

import (
	"log"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

var game = netcode.Game[world, input]{
	ID: "siege/1", Title: "Siege", MaxPlayers: seats, DropIn: true,
	Start: start, Step: (*world).step, Computer: computer,
	Score: func(w *world, seat int) int32 { return w.keepers[seat].score },
	Types: []any{(*beetle)(nil), (*moth)(nil), (*toad)(nil), (*stag)(nil), (*rand.PCG)(nil)},
	// A dash is pressed for one tick, so it is the one thing that won't go on.
	Predict: func(_, last input) input { return input{Move: last.Move, Aim: last.Aim} },
	Lobby: netcode.Lobby{Settings: []netcode.Setting{
		{Label: "Night", Options: []string{"Mild", "Long", "Dreadful"}, Default: 1},
	}},
}

// input is what a player does in one tick. Any aim fires.
type input struct {
	Move, Aim play.Tilt
	Dash      bool
}

var (
	move   = &play.Stick{Label: "Move", Keys: []play.Cross{play.WASD}, Gamepad: play.LeftStick | play.DirectionPad}
	cursor = &play.Pointer{Label: "Aim", NoTouch: true}
	fire   = &play.Button{Label: "Fire", Mouse: []ebiten.MouseButton{ebiten.MouseButtonLeft}, NoTouch: true}
	shoot  = &play.Stick{Label: "Shoot", Keys: []play.Cross{play.Arrows}, Gamepad: play.RightStick}
	dash   = &play.Button{
		Label: "Dash", Keys: []ebiten.Key{ebiten.KeySpace}, Mouse: []ebiten.MouseButton{ebiten.MouseButtonRight},
		Gamepad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonFrontBottomRight, ebiten.StandardGamepadButtonRightBottom},
	}
)

func read(r *play.Reading, w *world, seat int) input {
	in := input{Move: r.Tilt(move), Aim: r.Tilt(shoot), Dash: r.Pressed(dash)}
	if at, placed := r.Point(cursor); placed && r.Held(fire) {
		in.Aim = w.keepers[seat].pos.toward(vec{float64(at.X), float64(at.Y)}).tilt()
	}
	return in
}

func main() {
	v := &view{music: newMusic()}
	err := play.Run(game, play.Options[world, input]{
		Controls: []play.Control{move, cursor, fire, shoot, dash}, ReadControls: read,
		Draw: v.draw, Width: width, Height: height, Crisp: true,
		Sounds: sounds, Mix: mix, SetVolume: v.music.player.SetVolume,
	})
	if err != nil {
		log.Fatal(err)
	}
}
