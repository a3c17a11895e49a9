package rooms

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// maxHeld bounds the signals that wait with a join.
const maxHeld = 256

// outlet sends a member what its room has for it. It holds back whatever must first be in the
// database: that the member is in, and any grant. The room's lock guards it.
type outlet struct {
	room *room
	line Line

	// held is what waits for the join to be saved, and is nil afterwards.
	held []Parcel
	// grant waits for the room's version grantAt.
	grant   *proto.Stamp
	grantAt int
	// outdated is set if the room has a newer picture than the member.
	outdated bool
}

func (o *outlet) send(msg *proto.Message) {
	o.showPicture() // It may name whom the message is from.
	o.pass(Pack(msg))
}

func (o *outlet) pass(p Parcel) {
	switch {
	case o.held == nil:
		o.line.Deliver(p)
	case p.Kind != RelayParcel && (p.Kind != SignalParcel || len(o.held) < maxHeld):
		o.held = append(o.held, p)
	}
}

func (o *outlet) open() {
	held := o.held
	o.held = nil
	for _, p := range held {
		o.line.Deliver(p)
	}
	o.showPicture()
}

// showPicture waits behind a grant, since a claimant that saw its term taken would drop its claim.
func (o *outlet) showPicture() {
	if o.outdated && o.grant == nil {
		o.outdated = false
		o.pass(o.room.picture.encoded())
	}
}

// sendGrant has a grant wait until it is saved, so that no crash and no second owner can grant
// that term again. Two lobbies do no harm, so a server that is alone grants those without its disk.
func (o *outlet) sendGrant(stamp proto.Stamp, ofMatch bool) {
	r := o.room
	if o.grant == nil || *o.grant != stamp {
		r.markUnsaved()
		o.grant, o.grantAt = &stamp, r.ledger.version
		r.env.saver.hurry.Ring()
	}
	if !ofMatch && r.env.alone && r.env.saver.failing() != nil {
		o.saved(o.grantAt)
	}
}

func (o *outlet) saved(version int) {
	if stamp := o.grant; stamp != nil && version >= o.grantAt {
		o.grant = nil
		o.room.env.Monitor.Debug("granted", "room", o.room.id, "round", stamp.Round, "number", stamp.Number, "admin", stamp.Admin)
		o.pass(Pack(&proto.Message{Live: proto.Live{Grant: stamp}}))
		o.showPicture()
	}
}

// picture is a room's latest, and the pace at which members get it. Each change goes to every
// member, and lists every member. So in a crowd that comes all at once, changes share a picture.
type picture struct {
	latest *proto.Room
	packed Parcel // or empty, until someone needs it
	// shown is the last that everyone got, at shownAt.
	shown   *proto.Room
	shownAt time.Time
	timer   *time.Timer
}

func (p *picture) set(latest *proto.Room) {
	if latest != p.latest {
		p.latest, p.packed = latest, Parcel{}
	}
}

func (p *picture) encoded() Parcel {
	if p.packed.Data == nil {
		p.packed = Pack(&proto.Message{Live: proto.Live{Room: p.latest}})
	}
	return p.packed
}

// wait returns how long the latest may still be put off.
func (p *picture) wait(now time.Time) time.Duration {
	const perMember = 16 * time.Millisecond
	crowd := len(p.latest.Members) - proto.MaxSeats
	if crowd <= 0 || p.shown == nil || p.latest.Term.Stamp != p.shown.Term.Stamp {
		return 0
	}
	return p.shownAt.Add(time.Duration(crowd) * perMember).Sub(now)
}

// showPicture gives everyone the latest, now or soon. It needs the room's lock.
func (r *room) showPicture() {
	p := &r.picture
	if p.latest == p.shown {
		return
	}
	now := time.Now()
	if wait := p.wait(now); wait > 0 {
		if p.timer == nil {
			p.timer = time.AfterFunc(wait, func() {
				r.mu.Lock()
				defer r.unlock()
				p.timer = nil
			})
		}
		return
	}
	for _, m := range r.members {
		m.outlet.showPicture()
	}
	p.shown, p.shownAt, p.packed = p.latest, now, Parcel{}
}
