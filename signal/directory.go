package signal

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// directory has the public rooms of each game, in the order in which they are listed. It is
// made anew at each sweep, so a request costs the same however many rooms there are.
type directory struct {
	byGame atomic.Pointer[map[string][]entry]
}

type entry struct {
	room *room
	was  proto.Listing
}

func (r *room) listing() (proto.Listing, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	l, listed := r.hub.Listing()
	return l, listed && !r.closed
}

// update puts first the rooms that can be joined, and among those the fullest.
func (d *directory) update(rooms []*room) {
	byGame := map[string][]entry{}
	for _, r := range rooms {
		if l, listed := r.listing(); listed {
			byGame[r.hub.Game()] = append(byGame[r.hub.Game()], entry{r, l})
		}
	}
	for _, entries := range byGame {
		slices.SortFunc(entries, func(a, b entry) int {
			return cmp.Or(openness(b.was)-openness(a.was), b.was.Players-a.was.Players, cmp.Compare(a.room.id, b.room.id))
		})
	}
	d.byGame.Store(&byGame)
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

func (d *directory) of(game string) []entry {
	if byGame := d.byGame.Load(); byGame != nil {
		return (*byGame)[game]
	}
	return nil
}

// page asks each room afresh, so that one is never listed once it has been made private.
func (d *directory) page(game string, number int) *proto.RoomList {
	entries := d.of(game)
	list := &proto.RoomList{Rooms: []proto.Listing{}, Pages: (len(entries) + proto.RoomsPerPage - 1) / proto.RoomsPerPage}
	if number < 0 || number >= list.Pages {
		return list
	}
	entries = entries[number*proto.RoomsPerPage:]
	for _, e := range entries[:min(len(entries), proto.RoomsPerPage)] {
		if l, listed := e.room.listing(); listed {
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
	return proto.Reply{RoomList: s.rooms.directory.page(r.Game, r.Page)}, nil
}
