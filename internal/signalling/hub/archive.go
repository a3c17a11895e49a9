package hub

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// archive is the lobby or the match, and the chat, as the admin sends them. It passes them on to watchers.
type archive struct {
	*crowd
	// round and playing are those of the term that saved is for.
	round   uint32
	playing bool
	saved   saved
	chat    []proto.ChatLine
	// admin is the last to have been sent the chat.
	admin   proto.Peer
	storing storing
}

// follow forgets a lobby or a match that a term has left behind.
func (a *archive) follow(term *proto.Term) {
	if term.Playing != a.playing || term.Round != a.round {
		a.round, a.playing, a.saved = term.Round, term.Playing, saved{}
	}
}

// show sends a watcher the room's copy. All of them share its bytes.
func (a *archive) show(m *member) {
	for _, entry := range a.saved.journal {
		a.sockets.Send(m.Peer, proto.Live{Journal: entry})
	}
	a.sockets.Send(m.Peer, proto.Live{Snapshot: &proto.Snapshot{Data: a.saved.snapshot}})
}

func (a *archive) takeSnapshot(admin *member, s *proto.Snapshot) {
	first := a.saved.snapshot == nil
	a.saved.snapshot = s.Data
	if a.storing.change(first); s.Share {
		a.broadcast(proto.Live{Snapshot: s})
		return
	}
	if a.playing {
		a.sockets.Send(admin.Peer, proto.Live{Stored: proto.SnapshotSum(s.Data)})
	}
	for m := range a.watchers {
		if first || !a.playing { // In a match, the journal keeps them up.
			a.show(m)
		}
	}
}

func (a *archive) takeEntry(entry *proto.Journal) {
	if !a.playing {
		return
	}
	a.saved.add(entry)
	a.storing.change(false)
	for m := range a.watchers {
		a.sockets.Send(m.Peer, proto.Live{Journal: entry})
	}
}

// keepChat takes the admin's lines. A new admin sends all that it has.
func (a *archive) keepChat(lines []proto.ChatLine) {
	news := slices.DeleteFunc(slices.Clone(lines), func(l proto.ChatLine) bool {
		return slices.ContainsFunc(a.chat, func(kept proto.ChatLine) bool { return kept.Author == l.Author && kept.Number >= l.Number })
	})
	if len(news) == 0 {
		return
	}
	a.chat = last(slices.Concat(a.chat, news), proto.ChatKept)
	a.storing.change(false)
	for m := range a.watchers {
		a.sendChat(m, news)
	}
}

func (a *archive) sendChat(m *member, lines []proto.ChatLine) {
	for batch := range slices.Chunk(m.Readable(lines), proto.ChatBatch) {
		a.sockets.Send(m.Peer, proto.Live{Chat: &proto.Chat{Lines: batch}})
	}
}
