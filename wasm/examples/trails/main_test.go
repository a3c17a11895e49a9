package main

import (
	"bytes"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

func TestDeterministic(t *testing.T) {
	if err := netcode.SyncTest(game); err != nil {
		t.Fatal(err)
	}
}

func TestFourComputersPlayToTheChosenNumberOfRounds(t *testing.T) {
	setup := game.Lobby.DefaultSetup(maxRiders, 1)
	setup.Settings[roundsSetting] = 2
	for seat := 1; seat < maxRiders; seat++ {
		setup.Players[seat].Computer = true
	}
	var session *netcode.Session[state, heading]
	session, err := netcode.NewSession(game, netcode.SessionConfig[heading]{
		Setup: setup,
		Read:  func() heading { return computer(session.State(), 0) },
		Send:  func(int, []byte) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	for now := session.Advance(0); now.Minutes() < 20; now = session.Advance(now) {
		if result, over := session.Result(); over {
			for seat := range maxRiders {
				if result.Winners.Has(seat) != (result.Scores[seat] == 3) || result.Winners.Count() != 1 {
					t.Errorf("the result is %+v", result)
				}
			}
			return
		}
	}
	t.Error("the match never ended")
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(nil, new(start(game.Lobby.DefaultSetup(maxRiders, 1)))))
	f.Add([]byte{5, 1, 2, 9, 0, 0, 1, 0, 3, 3})
	f.Fuzz(func(t *testing.T, data []byte) {
		var s state
		if decode(data, &s) != nil {
			return
		}
		if again := encode(nil, &s); !bytes.Equal(again, data) {
			t.Errorf("%x came back as %x", data, again)
		}
		step(&s, &netcode.Frame[heading]{Inputs: make([]heading, len(s.Riders))})
	})
}
