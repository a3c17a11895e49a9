package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// The caller of Handle is the source of a Shown, and of whether a Roll is refereed. A client's word counts for neither.

// roll has the passes of those who play, or might.
func (r *Room) roll(refereed bool) *proto.Roll {
	roll := &proto.Roll{Refereed: refereed}
	for _, m := range r.members {
		if refereed && !m.Watches && m.pass.ID != 0 && len(roll.Passes) < proto.MaxOthers {
			roll.Passes = append(roll.Passes, m.pass)
		}
	}
	return roll
}

func (r *Room) passOn(from *member, shown proto.Shown) {
	shown.From = from.Peer
	for _, m := range r.members {
		if m != from && m.Online && r.arbiter.seats(m) && r.arbiter.seats(from) {
			r.sockets.Send(m.Peer, proto.Live{Shown: &shown})
		}
	}
}
