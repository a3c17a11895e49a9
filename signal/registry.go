package signal

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// registry holds this server's rooms. Its lock comes before a room's.
type registry struct {
	server    *Server
	saver     *saver
	directory directory
	partings  partings
	// aliases has each room's own code, by those that strangers know. Rooms change it under their own lock.
	aliases sync.Map

	mu     sync.Mutex
	byCode map[string]*room
	byID   map[string]*room
	// closing has the codes of closed rooms that are still in the database.
	closing map[string]bool
	// quick has, by game and oldest first, the rooms that strangers may be sent to.
	quick map[string][]*room
}

func newRegistry(s *Server) *registry {
	return &registry{
		server: s, saver: newSaver(s),
		byCode: map[string]*room{}, byID: map[string]*room{}, closing: map[string]bool{}, quick: map[string][]*room{},
	}
}

// restoreAll is for a server that is alone. A node takes each room over when it is asked for.
func (g *registry) restoreAll() error {
	stored, err := g.server.store.Rooms()
	if err != nil {
		return err
	}
	for _, saved := range stored {
		g.restore(saved)
	}
	return nil
}

func (g *registry) restore(saved store.Room) *room {
	s, now := g.server, time.Now()
	r := newRoom(s, now, saved.Code, cmp.Or(saved.Owner, saved.Code))
	r.hub, r.occupied, r.ledger.epoch = hub.Restore(s.clock(now), saved.Code, *saved.Record, r), saved.Occupied, saved.Epoch
	r.mu.Lock()
	r.setAliases(r.hub.Aliases())
	if len(r.aliases) > 0 { // One that was public in format 2 has had none.
		r.markUnsaved()
	}
	r.mu.Unlock()
	s.meters.rooms.Add(r.owner, 1)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.add(r)
	return r
}

func (g *registry) add(r *room) {
	g.byCode[r.code], g.byID[r.id] = r, r
	if r.hub.Quick() {
		g.quick[r.hub.Game()] = append(g.quick[r.hub.Game()], r)
	}
}

// admit puts a client in the room of its code, a stranger's room, or a new one. The client hears that
// it is in only once that would survive a crash. If the disk of a server that is alone fails, playing matters more.
func (g *registry) admit(a *applicant, client line) (place, error) {
	m, saved, refusal := g.enter(time.Now(), a, client)
	if refusal != nil {
		return nil, refusal
	}
	if err := g.saver.await(saved); err != nil && (g.server.node != nil || g.server.closed.Load()) {
		m.disconnect(cutOff)
		return nil, err
	}
	m.welcome()
	return m, nil
}

func (g *registry) enter(now time.Time, a *applicant, client line) (*member, <-chan error, *proto.Error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch r := g.byCode[a.Code]; {
	case !g.server.serving():
		return nil, nil, errMoved
	case r != nil && a.Guessing && !r.knows(a.Join.Token):
		return nil, nil, errMisses
	case r != nil:
		return r.admit(now, a, client)
	case a.Code != "":
		return nil, nil, g.missing(a.Code)
	}
	if a.Join.Quick {
		for r := range g.forStranger(a.Join.Game) {
			if !r.admits(a.User, a.Join.Device) {
				continue
			}
			if m, saved, refusal := r.admit(now, a, client); refusal == nil {
				return m, saved, nil
			}
		}
	}
	if a.OnlyFind {
		return nil, nil, errNoRoom
	}
	return g.create(now, a, client)
}

// missing returns the refusal for a room that is not here. It needs the lock.
func (g *registry) missing(code string) *proto.Error {
	if g.server.node == nil || g.closing[code] {
		return errNoRoom
	}
	return errMoved
}

func (g *registry) create(now time.Time, a *applicant, client line) (*member, <-chan error, *proto.Error) {
	quota, owner := g.server.meters.rooms, g.server.blind("network", lan.Network(a.Address).String())
	verdict := quota.Take(owner, 1)
	if verdict == limits.OverShare && g.evictOwn(owner) || verdict == limits.OverTotal && g.evictLongestEmpty(now) {
		verdict = quota.Take(owner, 1)
	}
	if refusal := refusalFor(verdict, errAddressRooms, errServerRooms); refusal != nil {
		return nil, nil, refusal
	}
	code := proto.NewCode()
	for g.byCode[code] != nil {
		code = proto.NewCode()
	}
	r := newRoom(g.server, now, code, owner)
	r.hub = hub.New(code, a.Join.Game, r)
	m, saved, refusal := r.admit(now, a, client)
	if refusal != nil {
		quota.Add(owner, -1)
		return nil, nil, refusal
	}
	g.add(r)
	g.server.log.Info("room opened", "room", r.id, "game", a.Join.Game, "address", a.Address)
	return m, saved, nil
}

// evictOwn makes space by removing a room of this owner that everyone has left for good.
func (g *registry) evictOwn(owner string) bool {
	for _, r := range g.byCode {
		if r.owner == owner && g.removeLocked(r, (*room).abandoned) {
			return true
		}
	}
	return false
}

func (g *registry) evictLongestEmpty(now time.Time) bool {
	var longest *room
	var earliest time.Time
	for _, r := range g.byCode {
		if since, empty := r.emptySince(now); empty && (longest == nil || since.Before(earliest)) {
			longest, earliest = r, since
		}
	}
	return longest != nil && g.removeLocked(longest, always) // Nobody can join it meanwhile.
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
	g.drop(r)
	g.closing[r.code] = true
	g.server.log.Info("room closed", "room", r.id)
	return true
}

// forget is for a closed room, once it is out of the database.
func (g *registry) forget(r *room) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.closing, r.code)
}

// lose lets go of a room that another node has taken over. Its members come back, and find it there.
func (g *registry) lose(r *room) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r.lose(); g.byCode[r.code] == r {
		g.drop(r)
		g.server.log.Info("room lost to another node", "room", r.id)
	}
	delete(g.closing, r.code)
}

func (g *registry) drop(r *room) {
	delete(g.byCode, r.code)
	delete(g.byID, r.id)
	game := r.hub.Game()
	if g.quick[game] = slices.DeleteFunc(g.quick[game], func(other *room) bool { return other == r }); len(g.quick[game]) == 0 {
		delete(g.quick, game)
	}
	g.server.meters.rooms.Add(r.owner, -1)
}

func (g *registry) sweep(now time.Time) {
	expired := func(r *room) bool { return r.idleFor(now) > hub.RoomGrace }
	rooms := g.every()
	for _, r := range rooms {
		if occupied := r.sweep(now); !occupied {
			g.remove(r, expired)
		}
	}
	if g.server.node == nil { // A node does that apart, as it waits for the others.
		g.pairWaiting()
	}
	g.directory.update(rooms)
	g.partings.sweep(now)
}

// flush has every room's next save be whole.
func (g *registry) flush() {
	for _, r := range g.every() {
		r.mu.Lock()
		r.hub.Flush()
		r.unlock()
	}
}

func (g *registry) find(code string) *room {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.byCode[code]
}

// has reports whether a room is this server's, open or closing.
func (g *registry) has(code string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.byCode[code] != nil || g.closing[code]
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
