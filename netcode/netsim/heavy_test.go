package netsim

import (
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// A hoard is heavy, so a rollback only sketches its predicted frames.
type hoard struct {
	ballast []*int8
	log     []uint8
	sum     uint32
	// spare counts the frames that found room in log. A copy leaves none, so a sketch that was confirmed would be a desync.
	spare int
}

func hoardGame() netcode.Game[hoard, buttons] {
	return netcode.Game[hoard, buttons]{
		ID: "hoard/1", MaxPlayers: 4,
		Start: func(netcode.Setup) (h hoard) {
			for range 2600 {
				h.ballast = append(h.ballast, new(int8))
			}
			return h
		},
		Step: func(h *hoard, f *netcode.Frame[buttons]) {
			if cap(h.log) > len(h.log) {
				h.spare++
			}
			h.log = append(h.log[len(h.log)/2:], uint8(f.Present))
			for _, in := range f.Inputs {
				h.sum = 31*h.sum + uint32(in.A)
			}
		},
	}
}

func TestChaosWithAHeavyState(t *testing.T) {
	eachSeed(t, *firstSeed, *seeds/80, chaosOf(hoardGame()))
}
