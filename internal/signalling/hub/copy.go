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

func (r *Room) paceCopy(now time.Duration, occupied bool) {
	if s := &r.storing; s.behind && (s.pressing || !occupied || now-s.storedAt >= copyEvery) {
		s.storedAt = now
		r.Flush()
	}
}

// Flush has the next record bring the stored copy up to date.
func (r *Room) Flush() {
	if r.storing.behind {
		r.storing.due, r.unsaved = true, true
	}
}

// NotStored takes back a record that could not be.
func (r *Room) NotStored(rec *Record) {
	if rec != nil && rec.Copy != nil {
		r.storing.change(true)
	}
}

func (r *Room) takeCopy() *Copy {
	if !r.storing.due {
		return nil
	}
	r.storing = storing{storedAt: r.storing.storedAt}
	return &Copy{r.term.Round, r.term.Playing, r.saved.snapshot, slices.Clone(r.saved.journal), r.chat}
}

func (r *Room) restoreCopy(c *Copy) {
	if r.chat = c.Chat; c.Round != r.term.Round || c.Playing != r.term.Playing {
		return
	}
	r.saved.snapshot = c.Snapshot
	for _, entry := range c.Journal {
		r.saved.add(entry)
	}
}
