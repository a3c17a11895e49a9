package mend

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// poll is the record of one recheck.
type poll struct {
	frame    wire.Frame
	deadline time.Duration
	votes    [rollback.MaxSlots]message.VoteBody
	// voting and loading are the slots still to be heard from, and damaged those found so.
	voting, loading, damaged term.Slots
	// faulty has those of the damaged that are so by their own word, or by that of most players.
	// A tie shows only that two differ, and it may be the game that is at fault.
	faulty           term.Slots
	tallied, refused bool
	// donor is a slot of the majority, once tallied.
	donor int
}

func (p *poll) complete() bool { return p.voting|p.loading == 0 }

// tally returns a slot of the majority, and the slots that differ from it. A tie goes
// against players whose last agreed state is damaged, and then to the admin. So a damaged
// admin can't infect the healthy.
func (p *poll) tally(players term.Slots, admin int) (donor int, odd term.Slots) {
	weight := func(slot int) (n int) {
		for other, v := range p.votes {
			if players.Has(other) && v.Sum != 0 && v.Sum == p.votes[slot].Sum {
				if n += rollback.MaxSlots; !v.Lost {
					n++
				}
			}
		}
		return n
	}
	donor = admin
	for slot := range p.votes {
		if weight(slot) > weight(donor) {
			donor = slot
		}
	}
	for slot, v := range p.votes {
		if v.Sum != 0 && v.Sum != p.votes[donor].Sum {
			odd.Add(slot)
		}
	}
	return donor, odd
}
