package netcode

import (
	"fmt"
	"math/rand/v2"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// visits is the coming and going in a match of [SyncTest], as a room could bring it about.
type visits struct {
	lobby   Lobby
	machine *rollback.Machine
	rng     *rand.Rand
	people  [MaxPlayers]rollback.Person
	count   int
}

func newVisits(lobby Lobby, machine *rollback.Machine, seed uint64) *visits {
	v := &visits{lobby: lobby, machine: machine, rng: rand.New(rand.NewPCG(seed, 1))}
	for slot := range v.people {
		v.people[slot] = *machine.Starters.In(slot)
	}
	return v
}

// next returns the lineup for a frame, which mostly has none.
func (v *visits) next(f rollback.Frame) []rollback.Extra {
	const meanFrames = 40
	if !v.machine.DropIn || v.rng.IntN(meanFrames) > 0 {
		return nil
	}
	for range 1 + v.rng.IntN(2) {
		v.change(v.rng.IntN(v.machine.Slots))
	}
	return []rollback.Extra{rollback.NewLineup(v.people).Extra(f)}
}

func (v *visits) change(slot int) {
	p, starter := &v.people[slot], v.machine.Starters.In(slot)
	switch roll := v.rng.IntN(4); {
	case p.Name == "" || p.Computer || roll == 0:
		*p = v.newcomer()
	case !v.othersPlay(slot):
	case starter.Computer && roll == 1:
		*p = *starter
	default:
		p.Playing = !p.Playing
	}
}

func (v *visits) othersPlay(slot int) bool {
	for other, p := range v.people {
		if other != slot && p.Playing && !p.Computer {
			return true
		}
	}
	return false
}

// newcomer takes each option of each choice in turn.
func (v *visits) newcomer() rollback.Person {
	v.count++
	p := rollback.Person{Key: rollback.Key{Member: v.count}, Name: fmt.Sprint("Newcomer ", v.count), Playing: true}
	for _, c := range v.lobby.Choices {
		picks := []int{v.count % len(c.Options)}
		if c.Check(picks) != nil {
			picks = c.defaultPicks()
		}
		p.Choices = append(p.Choices, picks)
	}
	return p
}
