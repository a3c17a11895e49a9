package hub

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// copyEvery is how often the copy of a room with anyone online is stored.
const copyEvery = 20 * time.Second

// Copy is the lobby or the match, and the chat, as they must be stored to outlive the server.
// Its JSON form is part of the database's format.
type Copy struct {
	// Round and Playing are those of the term that the snapshot is for.
	Round    uint32           `json:"round"`
	Playing  bool             `json:"playing"`
	Snapshot []byte           `json:"snapshot"`
	Journal  []*proto.Journal `json:"journal"`
	Chat     []proto.ChatLine `json:"chat"`
}

// storing is how far the stored copy is behind. A copy is large and changes often, so few records have one.
type storing struct {
	// behind is set if there is any change, pressing if it should not wait, and due if the next record has it.
	behind, pressing, due bool
	storedAt              time.Duration
}

func (s *storing) change(pressing bool) { s.behind, s.pressing = true, s.pressing || pressing }

// NotStored takes back a record that could not be.
func (r *Room) NotStored(rec *Record) {
	if rec != nil && rec.Copy != nil {
		r.archive.storing.change(true)
	}
}

// pace reports whether the stored copy should be brought up to date now.
func (s *storing) pace(now time.Duration, occupied bool) bool {
	due := s.behind && (s.pressing || !occupied || now-s.storedAt >= copyEvery)
	if due {
		s.storedAt = now
	}
	return due
}

// Flush has the next record do that.
func (r *Room) Flush() {
	if s := &r.archive.storing; s.behind {
		s.due, r.unsaved = true, true
	}
}

func (a *archive) takeCopy() *Copy {
	if !a.storing.due {
		return nil
	}
	a.storing = storing{storedAt: a.storing.storedAt}
	return &Copy{a.round, a.playing, a.saved.snapshot, slices.Clone(a.saved.journal), a.chat}
}

func (a *archive) restore(c *Copy) {
	a.round, a.playing, a.saved.snapshot, a.chat = c.Round, c.Playing, c.Snapshot, c.Chat
	for _, entry := range c.Journal {
		a.saved.add(entry)
	}
}
