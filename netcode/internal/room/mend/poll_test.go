package mend

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func TestTally(t *testing.T) {
	const admin = 1
	for name, row := range map[string]struct {
		votes []message.VoteBody
		donor int
		odd   term.Slots
	}{
		"all agree":                     {[]message.VoteBody{{Sum: 5}, {Sum: 5}, {Sum: 5}}, admin, 0},
		"the admin is outvoted":         {[]message.VoteBody{{Sum: 5}, {Sum: 6}, {Sum: 5}}, 0, 0b010},
		"a tie goes to the admin":       {[]message.VoteBody{{Sum: 5}, {Sum: 6}}, admin, 0b01},
		"unless its base is damaged":    {[]message.VoteBody{{Sum: 5}, {Sum: 6, Lost: true}}, 0, 0b10},
		"damaged bases still outnumber": {[]message.VoteBody{{Sum: 5, Lost: true}, {Sum: 6}, {Sum: 5, Lost: true}}, 0, 0b010},
		"no checksum is no vote":        {[]message.VoteBody{{}, {Sum: 6}, {}}, admin, 0},
	} {
		var p poll
		players := term.Slots(1)<<copy(p.votes[:], row.votes) - 1
		if donor, odd := p.tally(players, admin); donor != row.donor || odd != row.odd {
			t.Errorf("%s: slot %d donates to %03b", name, donor, odd)
		}
	}
}
