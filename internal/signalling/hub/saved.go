package hub

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// entryCost is what an entry counts for besides its data, so that tiny ones are bounded too.
const entryCost = 64

// saved is a lobby or a match as the server keeps it: a snapshot, and for a match the journal
// that goes on from it.
type saved struct {
	snapshot []byte
	journal  []*proto.Journal
	// journalBytes is the cost of that.
	journalBytes int
}

// add keeps an entry, if there is room. One may come before the snapshot that it follows,
// which is slower.
func (s *saved) add(entry *proto.Journal) {
	s.journal = slices.DeleteFunc(s.journal, func(old *proto.Journal) bool {
		if old.End <= entry.Covered {
			s.journalBytes -= len(old.Data) + entryCost
		}
		return old.End <= entry.Covered
	})
	if cost := len(entry.Data) + entryCost; s.journalBytes+cost <= proto.MaxJournalBytes {
		s.journal, s.journalBytes = append(s.journal, entry), s.journalBytes+cost
	}
}

// whole returns the answer to a Fetch.
func (s *saved) whole() []byte {
	if s.snapshot == nil {
		return nil
	}
	data := slices.Clip(s.snapshot)
	for _, entry := range s.journal {
		data = append(data, entry.Data...)
	}
	return data
}

// SnapshotBytes returns the size of the snapshot, the journal and the chat that the room holds.
func (r *Room) SnapshotBytes() int {
	n := len(r.archive.saved.snapshot) + r.archive.saved.journalBytes
	for _, line := range r.archive.chat {
		n += len(line.Text) + entryCost
	}
	return n
}

// DropSnapshot frees them, for a room that nobody can come back to.
func (r *Room) DropSnapshot() {
	if r.SnapshotBytes() > 0 {
		r.archive.saved, r.archive.chat = saved{}, nil
		r.archive.storing.change(true)
	}
}
