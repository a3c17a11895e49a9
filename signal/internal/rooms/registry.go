package rooms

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
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Registry holds this server's rooms. It is safe for concurrent use, and its lock comes before a room's.
type Registry struct {
	env       *env
	directory directory

	mu     sync.Mutex
	byCode map[string]*room
	byID   map[string]*room
	// closing has the codes of closed rooms that are still in the database.
	closing map[string]bool
	// quick has, by game and oldest first, the rooms that strangers may be sent to.
	quick map[string][]*room
}

// New returns a registry with no rooms. End it with Close, once its work has been stopped.
func New(config Config) *Registry {
	g := &Registry{env: newEnv(config), byCode: map[string]*room{}, byID: map[string]*room{}, closing: map[string]bool{}, quick: map[string][]*room{}}
	g.env.saver = newSaver(&g.env.Config, g.lose, g.forget)
	config.Monitor.Gauge("rooms", "Rooms, empty ones included.", g.env.roomQuota.Held)
	config.Monitor.Gauge("snapshot_bytes", "Memory that the snapshots of rooms take.", g.env.snapshots.Held)
	go g.env.saver.run()
	return g
}

// Close saves every room whole.
func (g *Registry) Close() error {
	g.env.saver.finish()
	for _, r := range g.every() {
		r.flush()
	}
	return g.env.saver.save()
}

// Trouble returns why rooms can't be saved, or nil.
func (g *Registry) Trouble() error { return g.env.saver.failing() }

// Restore adds a stored room, and returns what the log calls it.
func (g *Registry) Restore(saved store.Room) (id string) {
	s, now := g.env, time.Now()
	r := newRoom(s, now, saved.Code, cmp.Or(saved.Owner, saved.Code))
	r.hub, r.occupied, r.ledger.epoch = hub.Restore(s.clock(now), saved.Code, *saved.Record, r), saved.Occupied, saved.Epoch
	r.mu.Lock()
	r.setAliases(r.hub.Aliases())
	if len(r.aliases) > 0 { // One that was public in format 2 has had none.
		r.markUnsaved()
	}
	r.mu.Unlock()
	s.roomQuota.Add(r.owner, 1)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.add(r)
	return r.id
}

func (g *Registry) add(r *room) {
	g.byCode[r.code], g.byID[r.id] = r, r
	if r.hub.Quick() {
		g.quick[r.hub.Game()] = append(g.quick[r.hub.Game()], r)
	}
}

// Admit puts a client in the room of its code, a stranger's room, or a new one. The client hears that
// it is in only once that would survive a crash. If the disk of a server that is alone fails, playing matters more.
func (g *Registry) Admit(a *Applicant, client Line) (Place, error) {
	m, saved, refusal := g.enter(time.Now(), a, client)
	if refusal != nil {
		return nil, refusal
	}
	if err := g.env.saver.await(saved); err != nil && (!g.env.alone || g.env.Work.Stopped()) {
		m.Disconnect(CutOff)
		return nil, err
	}
	m.welcome()
	return m, nil
}

func (g *Registry) enter(now time.Time, a *Applicant, client Line) (*member, <-chan error, *proto.Error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	switch r := g.byCode[a.Code]; {
	case !g.env.serving():
		return nil, nil, refuse.ErrMoved
	case r != nil && a.Guessing && !r.knows(a.Join.Token):
		return nil, nil, refuse.ErrMisses
	case r != nil:
		return r.admit(now, a, client)
	case a.User.Room != "" && g.env.alone && !g.closing[a.Code]:
		return g.create(now, a, client)
	case a.User.Room != "":
		return nil, nil, refuse.ErrMoved
	case a.Code != "":
		return nil, nil, g.missing(a.Code)
	}
	if a.Join.Quick {
		for r := range g.forStranger(a.Join.Game, a.User) {
			if !r.admits(a.User, a.Join.Device, a.Join.Patient) {
				continue
			}
			if m, saved, refusal := r.admit(now, a, client); refusal == nil {
				return m, saved, nil
			}
		}
	}
	if a.OnlyFind {
		return nil, nil, refuse.ErrNoRoom
	}
	return g.create(now, a, client)
}

// missing returns the refusal for a room that is not here. It needs the lock.
func (g *Registry) missing(code string) *proto.Error {
	if g.env.alone || g.closing[code] {
		return refuse.ErrNoRoom
	}
	return refuse.ErrMoved
}

func (g *Registry) create(now time.Time, a *Applicant, client Line) (*member, <-chan error, *proto.Error) {
	quota, owner := g.env.roomQuota, g.env.Key.Blind("network", lan.Network(a.Address).String())
	verdict := quota.Take(owner, 1)
	if verdict == limits.OverShare && g.evictOwn(owner) || verdict == limits.OverTotal && g.evictLongestEmpty(now) {
		verdict = quota.Take(owner, 1)
	}
	if refusal := refuse.Over(verdict, refuse.ErrAddressRooms, refuse.ErrServerRooms); refusal != nil {
		return nil, nil, refusal
	}
	code := cmp.Or(a.Code, proto.NewCode())
	for g.byCode[code] != nil {
		code = proto.NewCode()
	}
	r := newRoom(g.env, now, code, owner)
	r.hub = hub.New(code, a.Join.Game, r)
	r.hub.Reserve(a.User.Room)
	m, saved, refusal := r.admit(now, a, client)
	if refusal != nil {
		quota.Add(owner, -1)
		return nil, nil, refusal
	}
	g.add(r)
	g.env.Monitor.Info("room opened", "room", r.id, "game", a.Join.Game, "address", a.Address)
	return m, saved, nil
}

// evictOwn makes space by removing a room of this owner that everyone has left for good.
func (g *Registry) evictOwn(owner string) bool {
	for _, r := range g.byCode {
		if r.owner == owner && g.removeLocked(r, (*room).abandoned) {
			return true
		}
	}
	return false
}

func (g *Registry) evictLongestEmpty(now time.Time) bool {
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
func (g *Registry) remove(r *room, when func(*room) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.removeLocked(r, when)
}

func (g *Registry) removeLocked(r *room, when func(*room) bool) bool {
	if !r.close(when) {
		return false
	}
	g.drop(r)
	g.closing[r.code] = true
	g.env.Monitor.Info("room closed", "room", r.id)
	return true
}

// forget is for a closed room, once it is out of the database.
func (g *Registry) forget(r *room) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.closing, r.code)
}

// lose lets go of a room that another node has taken over. Its members come back, and find it there.
func (g *Registry) lose(r *room) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if r.lose(); g.byCode[r.code] == r {
		g.drop(r)
		g.env.Monitor.Info("room lost to another node", "room", r.id)
	}
	delete(g.closing, r.code)
}

func (g *Registry) drop(r *room) {
	delete(g.byCode, r.code)
	delete(g.byID, r.id)
	game := r.hub.Game()
	if g.quick[game] = slices.DeleteFunc(g.quick[game], func(other *room) bool { return other == r }); len(g.quick[game]) == 0 {
		delete(g.quick, game)
	}
	g.env.roomQuota.Add(r.owner, -1)
}

// Sweep does what depends on time.
func (g *Registry) Sweep(now time.Time) {
	expired := func(r *room) bool { return r.idleFor(now) > hub.RoomGrace }
	rooms := g.every()
	for _, r := range rooms {
		if occupied := r.sweep(now); !occupied {
			g.remove(r, expired)
		}
	}
	g.env.relay.Sweep(now)
	g.directory.update(rooms)
	g.env.partings.sweep(now)
}

func (g *Registry) find(code string) *room {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.byCode[code]
}

// Has reports whether a room is this server's, open or closing.
func (g *Registry) Has(code string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.byCode[code] != nil || g.closing[code]
}

func (g *Registry) every() []*room {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Collect(maps.Values(g.byCode))
}

// Epochs returns that of each room, which is 0 until it has been saved.
func (g *Registry) Epochs() map[string]int64 {
	epochs := map[string]int64{}
	for _, r := range g.every() {
		epochs[r.code] = r.storedEpoch()
	}
	return epochs
}

// Lose lets go of a room if it is of an epoch before that in which another node has taken it over.
func (g *Registry) Lose(code string, epoch int64) {
	if r := g.find(code); r != nil && r.storedEpoch() < epoch {
		g.lose(r)
	}
}

// memberName names a member to TURN servers, which get it in the clear.
func memberName(r *room, id proto.ID) string { return r.id + "." + strconv.FormatUint(uint64(id), 10) }

// IsMember takes the name that [Config.ICE] was given.
func (g *Registry) IsMember(name string) bool {
	roomID, number, _ := strings.Cut(name, ".")
	id, err := strconv.ParseUint(number, 10, 32)
	g.mu.Lock()
	r := g.byID[roomID]
	g.mu.Unlock()
	return err == nil && r != nil && r.has(proto.ID(id))
}
