package match

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
)

// keptParcelBytes is how much of a peer's latest parcels is kept. Half of it is more than they can have on the way.
const keptParcelBytes = 4 * rollback.MaxWaitingBytes

// parcels is the rollback.Parcels of a member. They go on the bulk lane, and outlast terms and sessions.
type parcels struct {
	member
	sent, held roster.Notes[pile]
}

// pile is the latest parcels between two peers, oldest first. Both ends keep the same ones.
type pile []parcel

type parcel struct {
	sum  uint64
	data []byte
	// number is that of its message on the sender's lane.
	number int
}

// isSave reports whether it is too large to be anything else. A pile has one at most, which costs nothing.
func (p parcel) isSave() bool { return len(p.data) > rollback.MaxCommandBytes }

// newest returns the latest ones, up to so many bytes.
func (ps pile) newest(bytes int) pile {
	for i, p := range slices.Backward(ps) {
		if !p.isSave() {
			bytes -= max(len(p.data), rollback.MaxPacketData)
		}
		if bytes < 0 {
			return ps[i+1:]
		}
	}
	return ps
}

func (ps *pile) add(p parcel) {
	if p.isSave() {
		*ps = slices.DeleteFunc(*ps, parcel.isSave)
	}
	*ps = append(*ps, p).newest(keptParcelBytes)
}

func (ps pile) find(sum uint64) (parcel, bool) {
	if i := slices.IndexFunc(ps, func(p parcel) bool { return p.sum == sum }); i >= 0 {
		return ps[i], true
	}
	return parcel{}, false
}

func (ps *parcels) Spread(sum uint64, data []byte) (everywhere bool) {
	var encoded []byte
	everywhere = true
	for _, p := range ps.me.Players {
		if p == ps.roster.Self {
			continue
		}
		sent, found := ps.sent.Of(p).newest(keptParcelBytes / 2).find(sum)
		if !found {
			if encoded == nil {
				encoded = message.Encode(message.Parcel, ps.me.Term().Stamp, nil, data)
			}
			ps.roster.Post(p, encoded)
			sent = parcel{sum, data, p.Link.Delivered(link.Bulk) + p.Link.Backlog(link.Bulk)}
			ps.sent.Of(p).add(sent)
		}
		everywhere = everywhere && p.Link.Delivered(link.Bulk) >= sent.number
	}
	return everywhere
}

func (ps *parcels) Find(slot int, sum uint64) []byte {
	p, _ := ps.held.Of(ps.me.Player(slot)).find(sum)
	return p.data
}

func (ps *parcels) receive(in membership.Incoming) {
	ps.held.Of(in.From).add(parcel{sum: rollback.Sum(in.Blob), data: in.Blob})
}
