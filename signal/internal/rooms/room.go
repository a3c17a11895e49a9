package rooms

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/operator"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

// room gives a hub.Room its lock, its clock and its sockets.
type room struct {
	env *env
	// id stands for the room where its code must not be seen.
	code, id string
	// owner stands for the network whose quotas the room counts against.
	owner string
	// loaded is when the room was opened, or read from the database.
	loaded time.Time

	mu       sync.Mutex
	hub      *hub.Room
	members  map[proto.ID]*member // those online
	occupied time.Time            // when anyone last was
	charged  int                  // bytes of snapshots
	picture  picture
	ledger   ledger
	aliases  []string
	// A room that another node has taken over is both closed and lost.
	closed, lost bool

	mutes mutes
	// listedSince is that of its Entry, or 0.
	listedSince atomic.Int64
}

func newRoom(e *env, now time.Time, code, owner string) *room {
	return &room{
		env: e, code: code, id: e.Key.Blind("room", code)[:12], owner: owner, loaded: now,
		members: map[proto.ID]*member{}, occupied: now,
	}
}

// unlock is for those who may have changed the hub.
func (r *room) unlock() {
	if r.hub.Changed() {
		r.markUnsaved()
		if !r.closed {
			r.setAliases(r.hub.Aliases())
		}
	}
	r.showPicture()
	r.mu.Unlock()
}

// admit also returns what to await before the member's welcome.
func (r *room) admit(now time.Time, a *Applicant, client Line) (*member, <-chan error, *proto.Error) {
	r.mu.Lock()
	defer r.unlock()
	if r.closed {
		return nil, nil, refuse.ErrNoRoom
	}
	peer, refusal := r.hub.Join(a.User, a.Join)
	if refusal != nil {
		return nil, nil, refusal
	}
	m := newMember(r, a, client, peer)
	r.members[peer.ID], r.occupied = m, now
	m.sendICE(now)
	entrant := docket.Entrant{ID: peer.ID, Name: r.hub.NameOf(peer.ID), Account: a.User.AccountID, Subject: a.User.Subject}
	r.hub.Welcome(peer, a.Join.Key, r.env.Notary.Issue(now, r.hub.Name(), entrant, a.Join))
	r.env.Monitor.Debug("joined", "room", r.id, "member", peer.ID, "name", a.User.Name, "address", a.Address)
	return m, r.whenSaved(), nil
}

// Send implements hub.Sockets.
func (r *room) Send(to proto.Peer, msg proto.Live) { r.members[to.ID].deliver(msg) }

// Close implements hub.Sockets.
func (r *room) Close(to proto.Peer, reason *proto.Error) {
	r.part(r.members[to.ID], reason != nil && reason.Code == proto.Kicked)
	r.members[to.ID].outlet.line.End(reason)
	delete(r.members, to.ID)
}

// close ends the room if the condition holds, and reports whether it did.
func (r *room) close(when func(*room) bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed || !when(r) {
		return false
	}
	r.markUnsaved()
	r.shut(refuse.ErrRoomClosed)
	return true
}

func (r *room) lose() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lost = true
	r.ledger.tell(r.ledger.version, refuse.ErrMoved)
	r.shut(refuse.ErrMoved)
}

func (r *room) shut(reason *proto.Error) {
	r.closed = true
	for _, m := range r.members {
		if m.outlet.held == nil || !r.lost { // One that is still joining looks for the room again.
			m.outlet.line.End(reason)
		}
	}
	clear(r.members)
	r.setAliases(nil)
	r.hub.DropSnapshot()
	r.settle()
}

// idleFor returns, under the lock, how long members have had to come back.
func (r *room) idleFor(now time.Time) time.Duration {
	return min(now.Sub(r.occupied), now.Sub(r.loaded))
}

// emptySince returns when anyone was last online. A room does not count as empty while players who
// never hung up may be about to reconnect, as after a restart.
func (r *room) emptySince(now time.Time) (_ time.Time, empty bool) {
	const reconnectTime = time.Minute
	r.mu.Lock()
	defer r.mu.Unlock()
	holds := func(m proto.Member) bool { return m.Holds }
	return r.occupied, len(r.members) == 0 && (r.idleFor(now) > reconnectTime || !slices.ContainsFunc(r.hub.Picture().Members, holds))
}

// abandoned reports, under the lock, that nobody has a place to come back to.
func (r *room) abandoned() bool { return len(r.hub.Picture().Members) == 0 }

func (r *room) sweep(now time.Time) (occupied bool) {
	r.mu.Lock()
	defer r.unlock()
	if r.closed || r.env.Work.Stopped() {
		return true
	}
	if occupied = r.hub.Expire(r.env.clock(now)); occupied {
		r.occupied = now
	}
	for _, m := range r.members {
		m.sweep(now)
	}
	r.settle()
	return occupied
}

// settle charges the owner for the snapshots that the room keeps in memory: the
// latest, and those on their way in or out.
func (r *room) settle() {
	held := r.hub.SnapshotBytes()
	var leaving []*byte
	for _, m := range r.members {
		held += m.uploading
		for _, snapshot := range m.outgoing.Held() {
			if data := snapshot.Data; len(data) > 0 && !slices.Contains(leaving, &data[0]) {
				leaving = append(leaving, &data[0])
				held += len(data)
			}
		}
	}
	if held != r.charged {
		r.env.snapshots.Add(r.owner, held-r.charged)
		r.charged = held
	}
}

func (r *room) kick(id proto.ID, reason *proto.Error) (found bool) {
	r.mu.Lock()
	defer r.unlock()
	if found = r.lists(id); found {
		r.hub.Kick(id, reason)
	}
	return found
}

func (r *room) has(id proto.ID) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[id] != nil || r.lists(id)
}

func (r *room) lists(id proto.ID) bool {
	return !r.closed && slices.ContainsFunc(r.hub.Picture().Members, func(m proto.Member) bool { return m.ID == id })
}

func (r *room) knows(token string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.hub.Knows(token)
}

func (r *room) online(id proto.ID) *member {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.members[id]
}

func (r *room) describe() operator.Room {
	r.mu.Lock()
	defer r.mu.Unlock()
	picture := r.hub.Picture()
	room := operator.Room{
		Code: r.code, ID: r.id, Game: proto.GameID(r.hub.Game()), Playing: picture.Term.Playing, Locked: picture.Locked,
		Members: []operator.Member{},
	}
	for _, known := range picture.Members {
		member := operator.Member{
			ID: known.ID, Name: known.Name, Account: known.Account, Admin: known.ID == picture.Term.Admin,
			Seated: slices.ContainsFunc(picture.Term.Seats, func(p proto.Peer) bool { return p.ID == known.ID }),
		}
		if m := r.members[known.ID]; m != nil {
			member.Online, member.Address = true, m.address.String()
		}
		room.Members = append(room.Members, member)
	}
	return room
}
