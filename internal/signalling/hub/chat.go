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
	if admin := r.activeAdmin(); admin != nil && m.Watches {
		lines = slices.Clone(lines)
		for i := range lines {
			lines[i].Author = m.Peer
		}
		r.sockets.Send(admin.Peer, proto.Live{Chat: &proto.Chat{Offer: true, Lines: lines}})
	}
}

// keepChat takes the admin's lines. A new admin sends all that it has.
func (r *Room) keepChat(lines []proto.ChatLine) {
	news := slices.DeleteFunc(slices.Clone(lines), func(l proto.ChatLine) bool {
		return slices.ContainsFunc(r.chat, func(kept proto.ChatLine) bool { return kept.Author == l.Author && kept.Number >= l.Number })
	})
	if len(news) == 0 {
		return
	}
	r.chat = last(slices.Concat(r.chat, news), proto.ChatKept)
	r.storing.change(false)
	for m := range r.watchers {
		r.sendChat(m, news)
	}
}

func (r *Room) sendChat(m *member, lines []proto.ChatLine) {
	for batch := range slices.Chunk(m.Readable(lines), proto.ChatBatch) {
		r.sockets.Send(m.Peer, proto.Live{Chat: &proto.Chat{Lines: batch}})
	}
}
