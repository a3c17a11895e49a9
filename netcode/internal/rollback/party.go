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

func (s *Session) newParty(own int, companions uint8) party {
	slots := []int{own}
	for slot := range s.shape.Slots {
		if companions>>slot&1 != 0 {
			slots = append(slots, slot)
		}
	}
	return party{slots, len(slots) * s.shape.CellBytes, slices.Repeat(s.fields, len(slots))}
}

// learn stores a party's next wide cell.
func (s *Session) learn(p *party, cells []byte) {
	for _, slot := range p.slots {
		s.overwrite(s.read[slot], slot, cells)
		s.read[slot]++
		cells = cells[s.shape.CellBytes:]
	}
}

// idle returns a party's wide cell with nothing pressed.
func (s *Session) idle(p *party) []byte {
	cell := make([]byte, s.shape.CellBytes)
	cell[0] = byte(Present)
	return slices.Repeat(cell, len(p.slots))
}

// learnIdle stores those up to a frame.
func (s *Session) learnIdle(p *party, end Frame) {
	for idle := s.idle(p); s.read[p.slots[0]] < end; {
		s.learn(p, idle)
	}
}

// allPresent reports whether each of some cells is.
func (s *Session) allPresent(cells []byte) bool {
	for at := 0; at < len(cells); at += s.shape.CellBytes {
		if Control(cells[at])&Present == 0 {
			return false
		}
	}
	return true
}
