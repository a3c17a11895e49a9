package signal

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// directory has the public rooms of each game, in the order in which they are listed. It is
// made anew at each sweep, so a request costs the same however many rooms there are.
type directory struct {
	byGame atomic.Pointer[map[string][]entry]
}

// entry is a public room as it was. It crosses between nodes as JSON.
type entry struct {
	proto.Listing
	// room is nil for another node's.
	room *room
}

// listing waits until every node can find the room by the code in it.
func (r *room) listing() (_ proto.Listing, game string, listed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l, listed := r.hub.Listing()
	return l, r.hub.Game(), listed && !r.closed && (r.server.node == nil || slices.Contains(r.ledger.aliases, l.Code))
}

// update puts first the rooms that can be joined, and among those the fullest.
func (d *directory) update(rooms []*room) {
	byGame := map[string][]entry{}
	for _, r := range rooms {
		if l, game, listed := r.listing(); listed {
			byGame[game] = append(byGame[game], entry{l, r})
		}
	}
	for _, entries := range byGame {
		slices.SortFunc(entries, inListOrder)
	}
	d.byGame.Store(&byGame)
}

func inListOrder(a, b entry) int {
	return cmp.Or(openness(b.Listing)-openness(a.Listing), b.Players-a.Players, cmp.Compare(a.Code, b.Code))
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

func (d *directory) all() map[string][]entry {
	if byGame := d.byGame.Load(); byGame != nil {
		return *byGame
	}
	return nil
}

// farDirectory has the public rooms of all nodes. It asks the others only while someone reads it.
type farDirectory struct {
	mu      sync.Mutex
	byGame  map[string][]entry
	fetched time.Time
}

func (n *node) publicRooms(game string) []entry {
	d := &n.elsewhere
	d.mu.Lock()
	defer d.mu.Unlock()
	if time.Since(d.fetched) > n.server.config.tuning.sweep() {
		replies, _ := n.callOthers(call{Listings: true})
		d.byGame, d.fetched = map[string][]entry{}, time.Now()
		for _, r := range append(replies, reply{Listings: n.server.rooms.directory.all()}) {
			for game, entries := range r.Listings {
				d.byGame[game] = append(d.byGame[game], entries...)
			}
		}
		for _, entries := range d.byGame {
			slices.SortFunc(entries, inListOrder)
		}
	}
	return d.byGame[game]
}

// page asks each room of this node afresh, so that one is never listed once it has been made private.
func page(entries []entry, number int) *proto.RoomList {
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

func (c *client) listRooms(r request) (proto.Reply, error) {
	s := c.server
	switch {
	case s.config.NoRoomList:
		return proto.Reply{}, errNoRoomList
	case s.config.NoGuests && c.user.Load() == nil:
		return proto.Reply{}, errNoGuests
	case !s.meters.lists.Allow(r.now, c.network, 1):
		return proto.Reply{}, errListRate
	}
	entries := s.rooms.directory.all()[r.Game]
	if s.node != nil {
		entries = s.node.publicRooms(r.Game)
	}
	return proto.Reply{RoomList: page(entries, r.Page)}, nil
}
