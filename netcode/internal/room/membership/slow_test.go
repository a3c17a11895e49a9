package membership

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func TestOnlyMostPlayersCanLeaveASlowOneOut(t *testing.T) {
	for name, test := range map[string]struct {
		// late has, for each player, the slots that it complains of.
		late []term.Slots
		out  term.Slots
	}{
		"all the others":  {[]term.Slots{0b1000, 0b1000, 0b1000, 0}, 0b1000},
		"the admin":       {[]term.Slots{0, 0b001, 0b001}, 0b001},
		"the admin alone": {[]term.Slots{0b100, 0, 0}, 0},
		"only half":       {[]term.Slots{0b1000, 0b1000, 0, 0}, 0},
		"one of two":      {[]term.Slots{0b10, 0}, 0},
		"slow for all":    {[]term.Slots{0b110, 0b101, 0b011}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := inMatch(t, len(test.late))
			for slot, late := range test.late {
				c.nodes[slot].late = late
			}
			c.run(time.Second)
			for slot, seat := range c.nodes[1].me.term.Seats {
				if out := test.out.Has(slot); seat.Slow != out || c.nodes[1].me.term.Present().Has(slot) == out {
					t.Errorf("slot %d has the seat %+v", slot, seat)
				}
			}
		})
	}
}
