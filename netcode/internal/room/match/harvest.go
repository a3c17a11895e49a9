package match

import (
	"bytes"
	"fmt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Progress is where the first player at a machine keeps theirs.
type Progress interface {
	Load() []byte
	// Replace takes what the rules of a match have made of the data with the sum origin. That is 0 if they never read it.
	Replace(match string, origin uint64, data []byte)
}

// keptAnnouncements bounds those that wait for a scene.
const keptAnnouncements = 4096

// harvest is what leaves a match for good, and so comes only of frames that are certain. It outlasts a rejoin.
type harvest struct {
	announced []netcode.Event
	// taken counts the frames whose announcements have been passed on, in this life or an earlier one.
	taken wire.Frame
	// stored is the progress that was last passed on.
	stored    []byte
	hasStored bool
	// slot and key are those of this member's own seat, played or not. The slot is -1 if it has none.
	slot int
	key  rollback.Key
}

func (h *harvest) seat(t *term.Term, self proto.ID) {
	if h.slot = t.Seats.Of(self); h.slot >= 0 {
		h.key = keyOf(t.Seats[h.slot])
	}
}

// collect takes what the first so many frames have brought.
func (m *replica) collect(certain wire.Frame) {
	var books *rollback.Books
	h := &m.history.harvest
	m.session.TakeMarks(certain, func(mark rollback.Mark) {
		if books = mark.Books; mark.Frame <= h.taken {
			return
		}
		for _, e := range mark.Announced {
			h.announced, h.taken = append(h.announced[max(0, len(h.announced)+1-keptAnnouncements):], netcode.Event(e)), mark.Frame
		}
	})
	if books == nil || h.slot < 0 || m.game.Progress == nil {
		return
	}
	a := &books.Accounts[h.slot]
	if !a.Changed || a.Key != h.key || h.hasStored && bytes.Equal(a.Progress, h.stored) {
		return
	}
	var origin uint64
	if h.stored, h.hasStored = a.Progress, true; a.Read {
		origin = a.Origin
	}
	m.game.Progress.Replace(fmt.Sprintf("%x %d", m.Seed(), h.slot), origin, a.Progress)
}

// collect takes from the match what has become certain.
func (k *Keeper) collect() {
	if !k.InStep() {
		return
	}
	if m := k.match; m.feeder < 0 {
		m.collect(m.Agreed())
	} else {
		m.collect(min(m.Agreed(), m.fedAgreed))
	}
}
