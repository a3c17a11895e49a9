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

// Heard reports whether the server's copy of the chat has a line by a member.
func (r *Room) Heard(id proto.ID, text string) bool {
	return slices.ContainsFunc(r.archive.chat, func(l proto.ChatLine) bool { return l.Author.ID == id && l.Text == text })
}
