package netsim

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A program that answers each change with a command repeats it as fast as it can, until
// the room's answer comes.
func TestRepeatedCommandsBreakNoLink(t *testing.T) {
	inLobbies := [][]ui.Command{
		{{Do: ui.Ready}, {Do: ui.Unready}}, {{Do: ui.Set, Value: 1}, {Do: ui.Set, Value: 2}}, {{Do: ui.Say, Text: "hello"}},
		{{Do: ui.Grab}, {Do: ui.Drag, X: 5, Y: 5}, {Do: ui.Release, X: 6, Y: 6}},
	}
	inMatches := [][]ui.Command{{{Do: ui.PauseMatch}}, {{Do: ui.Resume}}, {{Do: ui.Resync}}, {{Do: ui.Resync}, {Do: ui.PauseMatch}}, {{Do: ui.Stop, Value: 1}, {Do: ui.Stop}}, {{Do: ui.Abort}}}
	for i, commands := range append(inLobbies, inMatches...) {
		for machine := range 2 {
			t.Run(fmt.Sprint(commands[0].Do, len(commands), "-by-", machine), func(t *testing.T) {
				begin := inMatch[tally, buttons]
				if i < len(inLobbies) {
					begin = inLobby
				}
				s := begin(t, tallyGame(0), reference, 3)
				for n := range 10_000 * len(commands) {
					_ = s.clients[machine].do(commands[n%len(commands)]) // It may be told to wait.
				}
				s.runFor(5 * time.Second)
				players := 3
				if commands[0].Do == ui.Abort {
					players = 2
				}
				for _, c := range s.clients {
					if status, conceded := c.Status(), players == 2 && c.machine == machine; status.Players != players || (status.Seat < 0) != conceded || c.View().Problem != nil {
						t.Errorf("machine %d is left with %+v", c.machine, status)
					}
				}
			})
		}
	}
}
