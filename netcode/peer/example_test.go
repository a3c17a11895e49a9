//go:build !js

package peer_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

// In a tug of war, the first to drag the rope 30 steps wins.
type rope struct{ Position int32 }

var tugOfWar = netcode.Game[rope, int8]{
	ID: "tug/1", MaxPlayers: 2,
	Start: func(netcode.Setup) rope { return rope{} },
	Step: func(r *rope, f *netcode.Frame[int8]) {
		switch r.Position += int32(f.Inputs[1]) - int32(f.Inputs[0]); {
		case r.Position <= -30:
			f.End(netcode.Result{Winners: netcode.SeatsOf(0)})
		case r.Position >= 30:
			f.End(netcode.Result{Winners: netcode.SeatsOf(1)})
		}
	},
}

// One player creates a room, another follows the invite, and they play a match.
func Example() {
	signalling, err := signal.New(signal.Config{})
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(signalling)

	ada := enter(server.URL, "Ada", 2)
	bob := enter(ada.Link(), "Bob", 1)
	go menus(bob)
	for _, player := range menus(ada).Players {
		fmt.Println(player.Name, "won:", player.Won)
	}

	// A renderer calls Scene for each refresh of its display.
	ada.Scene(func(scene *ui.Scene[rope]) { fmt.Println("The rope is on Ada's side:", scene.State.Position < 0) })

	ada.Leave()
	bob.Leave()
	server.Close()
	_ = signalling.Close()
	// Output:
	// Ada won: true
	// Bob won: false
	// The rope is on Ada's side: true
}

func enter(link, name string, strength int8) *peer.Peer[rope, int8] {
	pull := func(*rope, int) int8 { return strength }
	// NoWebRTC keeps this example on the loopback interface. A game leaves it out.
	p, err := peer.Join(context.Background(), tugOfWar, link, pull, peer.Options{Name: name, NoWebRTC: true})
	if err != nil {
		log.Fatal(err)
	}
	return p
}

// menus stands for a game's own screens: it looks at each view, and answers with
// commands.
func menus(p *peer.Peer[rope, int8]) *ui.Outcome {
	for range p.Changed() {
		switch view := p.View(); view.Phase {
		case ui.Lobby:
			if len(view.Members) == 2 {
				_ = p.Do(ui.Command{Do: ui.Ready})
			}
		case ui.Results:
			return view.Outcome
		case ui.Failed:
			log.Fatal(view.Problem)
		}
	}
	return nil
}
