// Command wasm is Perihelion. Built for js/wasm it runs in Hindsight's page, and
// built for a desktop it opens a window.
package main

import (
	"log"

	"github.com/hindsight-netplay/hindsight/engine"
	"github.com/hindsight-netplay/hindsight/engine/view"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

func main() {
	err := play.Run(engine.Game(), play.Options[engine.State, engine.Input]{
		Read:   read,
		Draw:   (&view.View{Translate: play.Translate}).Draw,
		Help:   play.Help{Steer: "Turn", Up: "Thrust", Down: "Brake", A: "Fire", B: "Special"},
		Sounds: view.Sounds,
	})
	if err != nil {
		log.Fatal(err)
	}
}

func read(pad play.Pad) engine.Input {
	var in engine.Input
	if pad.Left {
		in.Turn--
	}
	if pad.Right {
		in.Turn++
	}
	if pad.Up {
		in.Buttons |= engine.Thrust
	}
	if pad.Down {
		in.Buttons |= engine.Brake
	}
	if pad.A {
		in.Buttons |= engine.Fire
	}
	if pad.B {
		in.Buttons |= engine.Special
	}
	return in
}
