package chat

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
)

// offerEvery is how often a watcher repeats the lines that have not come back, and copyEvery how
// often the admin may send the server new ones.
const (
	offerEvery = 2 * time.Second
	copyEvery  = 100 * time.Millisecond
)

// byServer is what has gone through the server, which keeps the chat and serves the watchers.
type byServer struct {
	// copied counts the lines that the admin has sent on one socket. offered counts a watcher's own.
	socket, sentAt  time.Duration
	copied, offered int
	// echoed is the last of this member's lines that have come back on that socket. A server that
	// has crashed may have lost those from before.
	echoed int
}

func (c *Chat) runByServer() {
	s, ro := &c.server, c.roster
	if c.followSocket(); !c.me.IsAdmin() {
		s.copied = 0
	}
	switch unsent := c.log.count - s.copied; {
	case c.me.IsAdmin() && unsent > 0 && ro.Server.Agrees(c.me.Term().Stamp) && ro.Since(s.sentAt) >= copyEvery:
		for batch := range slices.Chunk(c.log.lines[max(0, len(c.log.lines)-unsent):], proto.ChatBatch) {
			ro.Server.Send(proto.Live{Chat: &proto.Chat{Lines: batch}})
		}
		s.copied, s.sentAt = c.log.count, ro.Now()
	case c.me.Watching() && (s.offered < c.written || ro.Since(s.sentAt) >= offerEvery):
		if open := min(c.written-s.echoed, len(c.own)); open > 0 {
			lines := c.own[len(c.own)-open:]
			ro.Server.Send(proto.Live{Chat: &proto.Chat{Offer: true, Lines: lines[:min(open, proto.ChatBatch)]}})
		}
		s.offered, s.sentAt = c.written, ro.Now()
	}
}

func (c *Chat) followSocket() {
	if s, since := &c.server, c.roster.Server.OnlineSince(); s.socket != since {
		s.socket, s.copied, s.echoed = since, 0, 0
	}
}

// FromServer takes lines that the server has kept, or as the admin those of a watcher.
func (c *Chat) FromServer(batch *proto.Chat) {
	if len(batch.Lines) == 0 || slices.ContainsFunc(batch.Lines, proto.ChatLine.TooLong) {
		return
	}
	if !batch.Offer {
		c.followSocket()
		var news []proto.ChatLine
		for _, line := range batch.Lines {
			if line.Author == c.roster.Self.Peer {
				c.server.echoed = max(c.server.echoed, line.Number)
			}
			if c.add(line) {
				news = append(news, line)
			}
		}
		if c.roster.Since(c.server.socket) < offerEvery && !c.caughtUp {
			c.old = c.log.count
		}
		if c.me.IsAdmin() {
			c.publish(news)
		}
		return
	}
	if author := c.roster.Find(batch.Lines[0].Author); author != nil && c.me.IsAdmin() && !c.locked() && c.paces.Of(author).Spent() <= 4*linesAllowed {
		c.passOn(author, &message.ChatBody{Oldest: true, Lines: batch.Lines})
	}
}
