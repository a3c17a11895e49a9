package rollback

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// party is the slots that one peer plays: its own, and then its companions' in order. Their cells
// for a frame travel as one wide cell, so the peer still sends one packet.
type party struct {
	slots []int
	// cellBytes and fields are those of a wide cell.
	cellBytes int
	fields    wire.Fields
}

func (in *Inputs) newParty(own int, companions uint8) party {
	slots := []int{own}
	for slot := range in.shape.Slots {
		if companions>>slot&1 != 0 {
			slots = append(slots, slot)
		}
	}
	return party{slots, len(slots) * in.shape.CellBytes, slices.Repeat(in.fields, len(slots))}
}

// learn stores a party's next wide cell.
func (in *Inputs) learn(p *party, cells []byte) {
	for _, slot := range p.slots {
		in.overwrite(in.read[slot], slot, cells)
		in.read[slot]++
		cells = cells[in.shape.CellBytes:]
	}
}

// idle returns a party's wide cell with nothing pressed.
func (in *Inputs) idle(p *party) []byte {
	cell := make([]byte, in.shape.CellBytes)
	cell[0] = byte(Present)
	return slices.Repeat(cell, len(p.slots))
}

// learnIdle stores those up to a frame.
func (in *Inputs) learnIdle(p *party, end Frame) {
	for idle := in.idle(p); in.read[p.slots[0]] < end; {
		in.learn(p, idle)
	}
}

// allPresent reports whether each of some cells is.
func (in *Inputs) allPresent(cells []byte) bool {
	for at := 0; at < len(cells); at += in.shape.CellBytes {
		if Control(cells[at])&Present == 0 {
			return false
		}
	}
	return true
}
