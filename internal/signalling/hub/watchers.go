package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// directFollowers is how many members without a seat the admin serves itself, besides those who
// are about to get one. They watch on if the server goes. The server serves the rest, so that a
// crowd costs the admin no more than one of them.
const directFollowers = 2

// pickWatchers decides who those are, and reports whether that has changed.
func (r *Room) pickWatchers() (changed bool) {
	direct, open := directFollowers, r.openSeats()
	for _, m := range r.members {
		watches := false
		switch {
		case m.Holds || r.arbiter.seats(m):
		case direct > 0:
			direct--
		case open > 0 && m.Online && !m.spectates:
			open--
		default:
			watches = true
		}
		changed, m.Watches = changed || watches != m.Watches, watches
	}
	return changed
}

func (r *Room) openSeats() int {
	switch s := r.strangers.seating; {
	case r.arbiter.term.Playing && (s == nil || !s.DropIn):
		return 0
	case s == nil:
		return proto.MaxSeats - len(r.arbiter.term.Seats)
	default:
		return s.Free
	}
}
