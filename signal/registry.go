package signal

import (
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// registry holds the rooms. Its lock comes before a room's.
type registry struct {
	server    *Server
	saver     *saver
	directory directory

	mu     sync.Mutex
	byCode map[string]*room
	byID   map[string]*room
	// quick has, by game and oldest first, the rooms that strangers may be sent to.
	quick map[string][]*room
}

func loadRegistry(s *Server) (*registry, error) {
	stored, err := s.store.Rooms()
	if err != nil {
		return nil, err
	}
	g := &registry{
		server: s, saver: newSaver(s),
		byCode: map[string]*room{}, byID: map[string]*room{}, quick: map[string][]*room{},
	}
	for _, saved := range stored {
		r := newRoom(s, s.started, saved.Code, netip.Addr{}) // Addresses are not stored.
		r.hub = hub.Restore(0, saved.Code, *saved.Record, r)
		s.meters.rooms.Add(r.owner, 1)
		g.add(r)
	}
	return g, nil
}

func (g *registry) add(r *room) {
	g.byCode[r.code], g.byID[r.id] = r, r
	if r.hub.Quick() {
		g.quick[r.hub.Game()] = append(g.quick[r.hub.Game()], r)
	}
}

// admit puts a client in the room of its code, a stranger's room, or a new one.
func (g *registry) admit(now time.Time, c *client, join proto.Join) (*member, *proto.Error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.code != "" {
		return g.admitByCode(now, c, join)
	}
	if join.Quick {
		for r := range g.forStranger(join.Game) {
			if m, refusal := r.admit(now, c, join); refusal == nil {
				return m, nil
			}
		}
	}
	return g.create(now, c, join)
}

// admitByCode refuses right codes too while an address is guessing, or the
// refusal would tell them from wrong ones. Members can always come back.
func (g *registry) admitByCode(now time.Time, c *client, join proto.Join) (*member, *proto.Error) {
	code, _ := proto.ParseCode(c.code)
	r, misses := g.byCode[code], g.server.meters.misses
	switch {
	case misses.Spent(now, c.network) && (r == nil || !r.knows(join.Token)):
		return nil, errMisses
	case r == nil:
		misses.Charge(now, c.network)
		return nil, errNoRoom
	}
	return r.admit(now, c, join)
}

func (g *registry) create(now time.Time, c *client, join proto.Join) (*member, *proto.Error) {
	quota := g.server.meters.rooms
	refusal := refusalFor(quota.Take(c.network, 1), errAddressRooms, errServerRooms)
	if refusal != nil && g.evict(c.network) {
		refusal = refusalFor(quota.Take(c.network, 1), errAddressRooms, errServerRooms)
	}
	if refusal != nil {
		return nil, refusal
	}
	code := proto.NewCode()
	for g.byCode[code] != nil {
		code = proto.NewCode()
	}
	r := newRoom(g.server, now, code, c.network)
	r.hub = hub.New(code, join.Game, r)
	m, refusal := r.admit(now, c, join)
	if refusal != nil {
		quota.Add(c.network, -1)
		return nil, refusal
	}
	g.add(r)
	g.server.log.Info("room opened", "room", r.id, "game", join.Game, "address", c.address)
	return m, nil
}

// evict makes space by removing a room of this owner that everyone has left.
func (g *registry) evict(owner netip.Addr) bool {
	for _, r := range g.byCode {
		if r.owner == owner && g.removeLocked(r, (*room).abandoned) {
			return true
		}
	}
	return false
}

func always(*room) bool { return true }

// remove closes a room if the condition holds, which is checked under its lock.
func (g *registry) remove(r *room, when func(*room) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.removeLocked(r, when)
}

func (g *registry) removeLocked(r *room, when func(*room) bool) bool {
	if !r.close(when) {
		return false
	}
	delete(g.byCode, r.code)
	delete(g.byID, r.id)
	game := r.hub.Game()
	if g.quick[game] = slices.DeleteFunc(g.quick[game], func(other *room) bool { return other == r }); len(g.quick[game]) == 0 {
		delete(g.quick, game)
	}
	g.server.meters.rooms.Add(r.owner, -1)
	g.server.log.Info("room closed", "room", r.id)
	return true
}

func (g *registry) sweep(now time.Time) {
	expired := func(r *room) bool { return now.Sub(r.occupied) > hub.RoomGrace }
	rooms := g.every()
	for _, r := range rooms {
		if occupied := r.sweep(now); !occupied {
			g.remove(r, expired)
		}
	}
	g.pairWaiting()
	g.directory.update(rooms)
}

func (g *registry) find(code string) *room {
	code, _ = proto.ParseCode(code)
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.byCode[code]
}

func (g *registry) every() []*room {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.byCode))
}

// memberName names a member to TURN servers, which get it in the clear.
func memberName(r *room, id proto.ID) string { return r.id + "." + strconv.FormatUint(uint64(id), 10) }

// isMember takes what memberName gave.
func (g *registry) isMember(name string) bool {
	roomID, number, _ := strings.Cut(name, ".")
	id, err := strconv.ParseUint(number, 10, 32)
	g.mu.Lock()
	r := g.byID[roomID]
	g.mu.Unlock()
	return err == nil && r != nil && r.has(proto.ID(id))
}
