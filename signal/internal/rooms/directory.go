package rooms

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// directory has the public rooms of each game, in the order in which they are listed. It is
// made anew at each sweep, so a request costs the same however many rooms there are.
type directory struct {
	byGame atomic.Pointer[map[string][]Entry]
}

// Entry is a public room as it was. It crosses between nodes as JSON.
type Entry struct {
	proto.Listing
	// Since is when it was first listed, in milliseconds since 1970.
	Since int64
	// room is nil for another node's.
	room *room
}

// listing waits until every node can find the room by the code in it.
func (r *room) listing() (_ proto.Listing, game string, listed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l, listed := r.hub.Listing()
	return l, r.hub.Game(), listed && !r.closed && (r.env.alone || slices.Contains(r.ledger.aliases, l.Code))
}

// update puts first the rooms that can be joined, and among those the fullest, and then the newest.
func (d *directory) update(rooms []*room) {
	byGame := map[string][]Entry{}
	for _, r := range rooms {
		l, game, listed := r.listing()
		if !listed {
			r.listedSince.Store(0)
		} else {
			r.listedSince.CompareAndSwap(0, time.Now().UnixMilli())
			byGame[game] = append(byGame[game], Entry{l, r.listedSince.Load(), r})
		}
	}
	for _, entries := range byGame {
		slices.SortFunc(entries, inListOrder)
	}
	d.byGame.Store(&byGame)
}

func inListOrder(a, b Entry) int {
	return cmp.Or(openness(b.Listing)-openness(a.Listing), b.Players-a.Players, cmp.Compare(b.Since, a.Since), cmp.Compare(a.Code, b.Code))
}

func openness(l proto.Listing) int {
	switch {
	case l.CanJoin:
		return 2
	case l.CanWatch:
		return 1
	}
	return 0
}

func (d *directory) all() map[string][]Entry {
	if byGame := d.byGame.Load(); byGame != nil {
		return *byGame
	}
	return nil
}

// Page returns one of a list. It asks each room of this node afresh, so that one is never listed once it has been made private.
func Page(entries []Entry, number int) *proto.RoomList {
	list := &proto.RoomList{Rooms: []proto.Listing{}, Pages: (len(entries) + proto.RoomsPerPage - 1) / proto.RoomsPerPage}
	if number < 0 || number >= list.Pages {
		return list
	}
	entries = entries[number*proto.RoomsPerPage:]
	for _, e := range entries[:min(len(entries), proto.RoomsPerPage)] {
		l, listed := e.Listing, true
		if e.room != nil {
			l, _, listed = e.room.listing()
		}
		if listed {
			list.Rooms = append(list.Rooms, l)
		}
	}
	return list
}

// Listings returns this server's public rooms, by game. The caller must not change them.
func (g *Registry) Listings() map[string][]Entry { return g.directory.all() }

// Merge returns several servers' as one.
func Merge(lists []map[string][]Entry) map[string][]Entry {
	byGame := map[string][]Entry{}
	for _, list := range lists {
		for game, entries := range list {
			byGame[game] = append(byGame[game], entries...)
		}
	}
	for _, entries := range byGame {
		slices.SortFunc(entries, inListOrder)
	}
	return byGame
}
