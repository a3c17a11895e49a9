package rooms

import (
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"
	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
	"github.com/hindsight-netplay/hindsight/signal/internal/refuse"
)

// member is a client in a room. The room's lock guards what changes.
type member struct {
	room   *room
	outlet outlet
	peer   proto.Peer
	// These are the applicant's.
	person
	address       netip.Addr
	subject, host string

	// came is when it joined. The others are those of its proto.Join.
	came           time.Time
	patient, again bool

	relays, snapshots *rate.Limiter
	warned            time.Time

	incoming  proto.Assembler
	uploading int // the size of the snapshot that incoming is keeping
	outgoing  proto.Splitter

	nextICE time.Time
}

func newMember(r *room, a *Applicant, client Line, peer proto.Peer) *member {
	relayRate := r.env.RelayBytesPerSecond
	return &member{
		room: r, outlet: outlet{room: r, line: client, held: []Parcel{}}, peer: peer,
		person: person{a.User, a.Join.Device}, address: a.Address, subject: a.Subject, host: a.Host, came: time.Now(), patient: a.Join.Patient, again: a.Join.Again,
		relays:    rate.NewLimiter(rate.Limit(relayRate), limits.BurstSeconds*relayRate),
		snapshots: rate.NewLimiter(snapshotsPerSecond, SnapshotBurst),
	}
}

// welcome tells the client that it is in.
func (m *member) welcome() {
	m.room.mu.Lock()
	defer m.room.unlock()
	if m.current() {
		m.outlet.open()
		m.room.remind(m)
		if !m.again {
			m.room.env.Work.Go(func() { m.room.recall(m) })
		}
	} else {
		m.outlet.line.End(refuse.ErrMoved) // If it has been told why, this does nothing.
	}
}

// current reports whether the room still counts this socket as the member's.
func (m *member) current() bool { return m.room.members[m.peer.ID] == m }

// Handle implements Place.
func (m *member) Handle(now time.Time, msg *proto.Message) (refusal *proto.Error) {
	r := m.room
	r.mu.Lock()
	defer r.unlock()
	switch {
	case !m.current(), r.env.Work.Stopped():
		return nil
	case msg.Claim != nil && !r.env.serving():
		return nil
	case msg.Ack:
		m.outgoing.Ack()
		m.sendChunks()
		return nil
	case msg.Chunk != nil:
		defer r.settle()
		if msg.Snapshot, refusal = m.assemble(now, msg.Chunk); msg.Snapshot == nil {
			return refusal
		}
	case msg.Journal != nil:
		defer r.settle()
		if !m.mayRelay(now, len(msg.Journal.Data)) || !m.mayStore(now, len(msg.Journal.Data)) {
			return nil
		}
	case msg.Relay != nil:
		if !m.mayRelay(now, len(msg.Relay.Data)) {
			return nil
		}
	case msg.Signal != nil:
		if len(msg.Signal.Data) > MaxSignalBytes {
			return refuse.ErrTooLarge
		}
		if hidden := r.env.RelayOnly || !r.hub.Trusts(m.peer.ID, msg.Signal.Peer.ID); hidden && !hideAddresses(msg.Signal) {
			return nil
		}
	case msg.Public != nil && r.env.NoRoomList, msg.Chat != nil && r.env.NoChat:
		return nil
	case msg.Mute != nil:
		return m.mute(now, msg.Mute)
	case msg.Roll != nil:
		msg.Roll.Refereed = r.env.Refereed(docket.RulesOf(r.hub.Game()))
	case msg.Fetch, msg.Watch:
		if !m.snapshots.AllowN(now, 1) {
			m.shed(now, refuse.ErrSnapshotRate)
			return nil
		}
	}
	return r.hub.Handle(r.env.clock(now), m.peer, msg.Live)
}

func (m *member) mayRelay(now time.Time, size int) bool {
	cost := max(size, limits.MessageCost)
	allowed := m.relays.AllowN(now, cost) && m.room.env.relay.Allow(now, lan.Network(m.address), cost)
	if !allowed {
		m.shed(now, refuse.ErrRelayRate)
	}
	return allowed
}

// assemble returns the snapshot that a chunk completes. Whether to keep one is
// decided at its first chunk, before it takes any memory.
func (m *member) assemble(now time.Time, chunk *proto.Chunk) (*proto.Snapshot, *proto.Error) {
	if chunk.Total > proto.MaxSnapshotBytes {
		return nil, refuse.ErrTooLarge
	}
	keep := chunk.Offset > 0 || m.mayUpload(now, chunk)
	snapshot, err := m.incoming.Add(chunk, keep)
	if err != nil {
		return nil, refuse.ErrMalformed
	}
	if snapshot != nil {
		m.uploading = 0
	}
	m.outlet.send(&proto.Message{Ack: true})
	return snapshot, nil
}

func (m *member) mayUpload(now time.Time, first *proto.Chunk) bool {
	switch {
	case !m.isAdmin():
	case first.Share && !m.snapshots.AllowN(now, 1):
		m.shed(now, refuse.ErrSnapshotRate)
	case !m.room.hub.Picture().Term.Playing && !m.mayRelay(now, int(first.Total)): // A lobby goes on to its watchers.
	case m.mayStore(now, int(first.Total)):
		m.uploading = int(first.Total)
		return true
	}
	return false
}

func (m *member) isAdmin() bool { return m.room.hub.Picture().Term.Admin == m.peer.ID }

// mayStore charges the room's owner for memory, until the room is next settled.
func (m *member) mayStore(now time.Time, size int) bool {
	r := m.room
	if r.env.snapshots.Take(r.owner, size) != limits.Granted {
		m.shed(now, refuse.ErrSnapshotStorage)
		return false
	}
	r.charged += size
	return true
}

// shed counts something of this member's that a limit dropped, and says so now
// and then.
func (m *member) shed(now time.Time, warning *proto.Error) {
	const quietFor = 5 * time.Second
	m.room.env.Monitor.Shed.Inc()
	if now.Sub(m.warned) > quietFor {
		m.warned = now
		m.room.env.Monitor.Refused(m.address, warning)
		m.outlet.send(&proto.Message{Warning: warning})
	}
}

// deliver sends what the hub has for this member.
func (m *member) deliver(msg proto.Live) {
	switch r := m.room; {
	case msg.Room != nil:
		r.picture.set(msg.Room)
		m.outlet.outdated = true
		return
	case msg.Grant != nil:
		m.outlet.sendGrant(*msg.Grant, r.hub.Picture().Term.Playing)
		return
	case msg.Joined != nil:
		msg.Joined = new(*msg.Joined)
		msg.Joined.Lists, msg.Joined.NoChat = !r.env.NoRoomList && !msg.Joined.Reserved, r.env.NoChat
	case msg.Snapshot != nil:
		m.outgoing.Add(msg.Snapshot)
		m.sendChunks()
		return
	case msg.Relay != nil:
		r.env.Monitor.Relayed.Add(float64(len(msg.Relay.Data)))
	}
	m.outlet.send(&proto.Message{Live: msg})
}

func (m *member) sendChunks() {
	for chunk := m.outgoing.Next(); chunk != nil; chunk = m.outgoing.Next() {
		m.outlet.send(&proto.Message{Chunk: chunk})
	}
}

func (m *member) sendICE(now time.Time) {
	m.nextICE = now.Add(credentialLife / 2)
	ice := m.room.env.ICE(memberName(m.room, m.peer.ID), m.host, now.Add(credentialLife))
	m.outlet.send(&proto.Message{Live: proto.Live{ICE: ice}})
}

func (m *member) sweep(now time.Time) {
	if now.After(m.nextICE) {
		m.sendICE(now)
	}
}

// Disconnect implements Place.
func (m *member) Disconnect(how Ending) {
	r := m.room
	r.mu.Lock()
	defer r.unlock()
	// At a shutdown, nobody should hear that the others have gone.
	if !m.current() || r.env.Work.Stopped() {
		return
	}
	r.occupied = time.Now()
	if now := r.env.clock(r.occupied); how == Expelled {
		_ = r.hub.Handle(now, m.peer, proto.Live{Leave: true}) // Anyone may leave.
	} else {
		r.part(m, false)
		delete(r.members, m.peer.ID)
		r.hub.Disconnect(now, m.peer, how == HungUp)
	}
	r.settle()
}
