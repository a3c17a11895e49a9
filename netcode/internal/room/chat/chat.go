// Package chat is a room's chat.
//
// Each author numbers their lines, and sends them to the admin, who puts all lines in
// one order and passes them on. Everyone ignores a number that they have had. So an
// author can safely offer its lines again to a new admin, and none is lost or doubled.
package chat

import (
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	// maxUnsent is how many of its lines an author may have on their way.
	maxUnsent = 32
	// linesAllowed is how many an author may send in ten seconds. The admin allows more,
	// since lines can bunch up on the way.
	linesAllowed = 60
	// maxHeld is how many lines of one sender may wait for the end of a resync.
	maxHeld = 4 * proto.ChatKept
)

// Chat is one member's side of it.
type Chat struct {
	roster *roster.Roster
	me     *membership.Standing
	log    log

	// own has this member's lines that have not scrolled away. offered counts those sent
	// to the admin whose log this member last got.
	own              []proto.ChatLine
	written, offered int
	pace             roster.Allowance
	// waitingSince is when it wrote the first of those that have yet to come back.
	waitingSince time.Duration

	// old counts the lines that came before it had caught up.
	old           int
	caughtUp, off bool
	muted         map[proto.ID]bool

	// paces is the admin's count of each author's lines.
	paces roster.Notes[roster.Allowance]
	// held has what came during a resync.
	held []heldBatch

	server byServer
}

type heldBatch struct {
	from *roster.Peer
	*message.ChatBody
}

// New returns an empty chat.
func New(ro *roster.Roster, me *membership.Standing) *Chat {
	return &Chat{roster: ro, me: me, muted: map[proto.ID]bool{}}
}

// Lines returns the latest, oldest first, but for those that the player would not see.
func (c *Chat) Lines() []ui.Line {
	lines := slices.DeleteFunc(c.log.view(), func(l ui.Line) bool { return c.off || c.muted[proto.ID(l.Member)] })
	for i := range lines {
		lines[i].Old = lines[i].Number <= c.old
	}
	return lines
}

func (c *Chat) unsent() int { return c.written - c.log.latest[c.roster.Self.Peer] }

// HeldUp counts this member's lines that should have come back by now.
func (c *Chat) HeldUp() int {
	if c.roster.Since(c.waitingSince) < time.Second {
		return 0
	}
	return max(c.unsent(), 0)
}

// Say writes a line. Run sends it.
func (c *Chat) Say(text string) error {
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	switch n := utf8.RuneCountInString(text); {
	case n == 0:
		return nil
	case c.off:
		return words.Error("command.chat-off")
	case n > proto.MaxChatRunes:
		return words.Error("command.chat-long", "most", proto.MaxChatRunes, "length", n)
	case c.unsent() >= maxUnsent:
		return words.Error("command.chat-unsent")
	case c.pace.Spend(c.roster.Now()) > linesAllowed:
		return words.Error("command.chat-fast")
	}
	if c.unsent() == 0 {
		c.waitingSince = c.roster.Now()
	}
	c.written++
	c.own = append(c.own, proto.ChatLine{Number: c.written, Text: text, Newest: c.newest()})
	return nil
}

// newest returns the last member to have come.
func (c *Chat) newest() (id proto.ID) {
	for _, p := range c.roster.Others() {
		id = max(id, p.ID)
	}
	return max(id, c.roster.Self.ID)
}

// SendLog has the admin send a member every line that they may read.
func (c *Chat) SendLog(to *roster.Peer) {
	c.send(to, message.ChatBody{Log: true, Lines: to.Listed().Readable(c.log.lines)})
}

// locked reports whether a resync holds the chat back.
func (c *Chat) locked() bool { return c.me.Term().InMatch() && c.me.Term().Mode == term.Resyncing }

// Run takes what was held back, and offers the admin this member's new lines.
func (c *Chat) Run() {
	if c.locked() {
		return
	}
	for _, held := range c.held {
		c.take(held.from, held.ChatBody)
	}
	c.held = nil
	c.runByServer()
	if unsent, via := c.written-c.offered, c.me.ServedBy(); unsent > 0 && via != nil && via == c.me.Admin() {
		c.send(via, message.ChatBody{Offer: true, Oldest: c.offered == 0, Lines: via.Listed().Readable(c.own[max(0, len(c.own)-unsent):])})
		c.offered = c.written
	}
}

// send sends any number of lines.
func (c *Chat) send(to *roster.Peer, batch message.ChatBody) {
	for len(batch.Lines) > proto.ChatBatch {
		c.me.Send(to, message.Chat, message.ChatBody{Offer: batch.Offer, Oldest: batch.Oldest, Lines: batch.Lines[:proto.ChatBatch]}, nil)
		batch.Oldest, batch.Lines = false, batch.Lines[proto.ChatBatch:]
	}
	c.me.Send(to, message.Chat, batch, nil)
}

// Receive takes a message whose topic is the chat.
func (c *Chat) Receive(in membership.Incoming) error {
	return membership.Decode(in, func(in membership.Incoming, batch *message.ChatBody) error {
		switch {
		case len(batch.Lines) > proto.ChatBatch || slices.ContainsFunc(batch.Lines, proto.ChatLine.TooLong):
			return errors.New("it sent chat that is too long")
		case c.floods(in.From, batch):
			return errors.New("it flooded the chat")
		case c.locked() && c.listensTo(in.From, batch):
			c.held = append(c.held, heldBatch{in.From, batch})
		default:
			c.take(in.From, batch)
		}
		return nil
	})
}

func (c *Chat) floods(from *roster.Peer, batch *message.ChatBody) bool {
	offered := 0
	for _, h := range c.held {
		if h.from == from && h.Offer {
			offered += max(len(h.Lines), 1)
		}
	}
	asAuthor := offered > maxHeld || c.paces.Of(from).Spent() > 4*linesAllowed
	return asAuthor || !batch.Offer && len(c.held) > 64*maxHeld
}

// listensTo reports whether a batch comes from the right side: an offer from a member
// that this one serves, and anything else from the admin.
func (c *Chat) listensTo(from *roster.Peer, batch *message.ChatBody) bool {
	if batch.Offer {
		return from.Served()
	}
	return from == c.me.Admin()
}

func (c *Chat) take(from *roster.Peer, batch *message.ChatBody) {
	switch {
	case !c.listensTo(from, batch):
	case batch.Offer:
		c.passOn(from, batch)
	case batch.News && from != c.me.ServedBy():
		// There may be a gap before these lines. The log, which is still to come, has them.
	default:
		for _, line := range batch.Lines {
			c.add(line)
		}
		if !batch.News && !c.caughtUp {
			c.old = c.log.count
		}
		if batch.Log {
			c.me.Served(from)
			c.offered, c.caughtUp = 0, true
		}
	}
}

// passOn has the admin add an author's lines to its log, and send them to everyone.
func (c *Chat) passOn(author *roster.Peer, offer *message.ChatBody) {
	var news []proto.ChatLine
	for _, line := range offer.Lines {
		line.Author, line.Name = author.Peer, c.me.NameOf(author.ID)
		// After a gap, wait for the author to get the log and offer everything again.
		if (offer.Oldest || line.Number == c.log.latest[author.Peer]+1) && c.add(line) {
			c.paces.Of(author).Spend(c.roster.Now())
			news = append(news, line)
		}
	}
	c.publish(news)
}

func (c *Chat) publish(news []proto.ChatLine) {
	for p := range c.roster.Audience {
		if p != c.roster.Self && len(news) > 0 {
			c.me.Send(p, message.Chat, message.ChatBody{News: true, Lines: news}, nil)
		}
	}
}

// add reports whether the line is new.
func (c *Chat) add(line proto.ChatLine) bool {
	added, dropped := c.log.add(line)
	if dropped.Author == c.roster.Self.Peer { // Offering it again would bring it back.
		c.own = slices.DeleteFunc(c.own, func(l proto.ChatLine) bool { return l.Number <= dropped.Number })
	}
	return added
}
