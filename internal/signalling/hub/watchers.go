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
		case m.Holds || r.seats(m):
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
	case r.term.Playing && (s == nil || !s.DropIn):
		return 0
	case s == nil:
		return proto.MaxSeats - len(r.term.Seats)
	default:
		return s.Free
	}
}

// watchers yields those who are online.
func (r *Room) watchers(yield func(*member) bool) {
	for _, m := range r.members {
		if m.Watches && m.Online && !yield(m) {
			return
		}
	}
}

// show sends a watcher the room's copy. All of them share its bytes.
func (r *Room) show(m *member) {
	for _, entry := range r.saved.journal {
		r.sockets.Send(m.Peer, proto.Live{Journal: entry})
	}
	r.sockets.Send(m.Peer, proto.Live{Snapshot: &proto.Snapshot{Data: r.saved.snapshot}})
}

func (r *Room) takeSnapshot(admin *member, s *proto.Snapshot) {
	first := r.saved.snapshot == nil
	r.saved.snapshot = s.Data
	if r.storing.change(first); s.Share {
		r.broadcast(proto.Live{Snapshot: s})
		return
	}
	if r.term.Playing {
		r.sockets.Send(admin.Peer, proto.Live{Stored: proto.SnapshotSum(s.Data)})
	}
	for m := range r.watchers {
		if first || !r.term.Playing { // In a match, the journal keeps them up.
			r.show(m)
		}
	}
}

func (r *Room) takeEntry(entry *proto.Journal) {
	if !r.term.Playing {
		return
	}
	r.saved.add(entry)
	r.storing.change(false)
	for m := range r.watchers {
		r.sockets.Send(m.Peer, proto.Live{Journal: entry})
	}
}
