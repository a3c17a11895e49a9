package hub

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func validChat(c *proto.Chat) bool {
	return len(c.Lines) <= proto.ChatBatch && !slices.ContainsFunc(c.Lines, proto.ChatLine.TooLong)
}

// offerChat passes a watcher's lines to the admin.
func (r *Room) offerChat(m *member, lines []proto.ChatLine) {
	if admin := r.arbiter.activeAdmin(); admin != nil && m.Watches {
		lines = slices.Clone(lines)
		for i := range lines {
			lines[i].Author = m.Peer
		}
		r.sockets.Send(admin.Peer, proto.Live{Chat: &proto.Chat{Offer: true, Lines: lines}})
	}
}
