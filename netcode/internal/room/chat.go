package room

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Each author numbers their lines, and sends them to the admin, who puts all lines in
// one order and passes them on. Everyone ignores a number that they have had. So an
// author can safely offer its lines again to a new admin, and none is lost or doubled.

const (
	maxChatRunes = 400
	// chatKept is how many lines a member keeps, and a newcomer gets.
	chatKept = 100
	// maxUnsent is how many of its lines an author may have on their way.
	maxUnsent = 32
	// batchLines keeps a message well within its limit, however its text is escaped.
	batchLines = 25
	// linesAllowed is how many an author may send in ten seconds. The admin allows more,
	// since lines can bunch up on the way.
	linesAllowed = 60
)

type chat struct {
	lines []chatLine
	// shown counts every line that this member has had.
	shown  int
	latest map[proto.Peer]int
	// own has this member's lines that have not scrolled away. offered counts those sent
	// to via, the admin whose log this member last got.
	own              []chatLine
	written, offered int
	pace             allowance
	via              *peer
	// locked holds what came during a resync.
	locked []heldChat
}

type chatLine struct {
	Author proto.Peer `json:"author"`
	Number int        `json:"number"`
	Name   string     `json:"name"`
	Text   string     `json:"text"`
}

type chatBatch struct {
	// Offer is set on the way to the admin, and Log if this is the admin's whole log.
	// News is set on lines that follow the log.
	// Oldest is set if an offer starts with the oldest line that its author still has.
	Oldest bool       `json:"oldest,omitempty"`
	Offer  bool       `json:"offer,omitempty"`
	Log    bool       `json:"log,omitempty"`
	News   bool       `json:"news,omitempty"`
	Lines  []chatLine `json:"lines"`
}

type heldChat struct {
	from  *peer
	batch *chatBatch
}

func (c *core) say(text string) error {
	ch := &c.chat
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	switch n := utf8.RuneCountInString(text); {
	case n == 0:
		return nil
	case n > maxChatRunes:
		return fmt.Errorf("a line of chat can have %d characters, and this has %d", maxChatRunes, n)
	case ch.written-ch.latest[c.self.Peer] >= maxUnsent:
		return errors.New("your last lines have not been delivered yet: wait a moment")
	case !ch.pace.spend(c.now, linesAllowed):
		return errors.New("you are writing too fast: wait a moment")
	}
	ch.written++
	ch.own = append(ch.own, chatLine{Number: ch.written, Text: text})
	return nil
}

// chatLocked reports whether a resync holds the chat back.
func (c *core) chatLocked() bool { return c.term != nil && c.term.Mode == resyncing }

func (c *core) runChat() {
	ch := &c.chat
	if c.chatLocked() {
		return
	}
	for _, held := range ch.locked {
		c.takeChat(held.from, held.batch)
	}
	ch.locked = nil
	if ch.written > ch.offered && ch.via != nil && ch.via == c.admin() {
		c.sendChat(ch.via, chatBatch{Offer: true, Oldest: ch.offered == 0, Lines: ch.own[max(0, len(ch.own)-(ch.written-ch.offered)):]})
		ch.offered = ch.written
	}
}

// sendChat sends any number of lines.
func (c *core) sendChat(to *peer, batch chatBatch) {
	for len(batch.Lines) > batchLines {
		c.send(to, kindChat, chatBatch{Offer: batch.Offer, Oldest: batch.Oldest, Lines: batch.Lines[:batchLines]}, nil)
		batch.Oldest, batch.Lines = false, batch.Lines[batchLines:]
	}
	c.send(to, kindChat, batch, nil)
}

func (c *core) onChat(in incoming, batch *chatBatch) error {
	const maxHeld = 4 * chatKept // from one sender
	held := 0
	for _, h := range c.chat.locked {
		if h.from == in.from && h.batch.Offer {
			held += max(len(h.batch.Lines), 1)
		}
	}
	tooLong := func(l chatLine) bool {
		return utf8.RuneCountInString(l.Text) > maxChatRunes || len(l.Name) > maxChatRunes
	}
	switch {
	case len(batch.Lines) > batchLines || slices.ContainsFunc(batch.Lines, tooLong):
		return errors.New("it sent chat that is too long")
	case held > maxHeld || in.from.lines.spent > 4*linesAllowed || len(c.chat.locked) > 64*maxHeld && !batch.Offer:
		return errors.New("it flooded the chat")
	case batch.Offer && !in.from.viewer.attached || !batch.Offer && in.from != c.admin():
	case c.chatLocked():
		c.chat.locked = append(c.chat.locked, heldChat{in.from, batch})
	default:
		c.takeChat(in.from, batch)
	}
	return nil
}

func (c *core) takeChat(from *peer, batch *chatBatch) {
	switch {
	case batch.Offer && from.viewer.attached:
		var news []chatLine
		for _, line := range batch.Lines {
			line.Author, line.Name = from.Peer, c.nameOf(from.ID)
			// After a gap, wait for the author to get the log and offer everything again.
			if (batch.Oldest || line.Number == c.chat.latest[from.Peer]+1) && c.addChat(line) {
				from.lines.spend(c.now, 0)
				news = append(news, line)
			}
		}
		for p := range c.audience {
			if p != c.self && len(news) > 0 {
				c.send(p, kindChat, chatBatch{News: true, Lines: news}, nil)
			}
		}
	case batch.News && from != c.chat.via:
		// There may be a gap before these lines. The log, which is still to come, has them.
	case !batch.Offer && from == c.admin():
		for _, line := range batch.Lines {
			c.addChat(line)
		}
		if batch.Log {
			c.chat.via, c.chat.offered = from, 0
		}
	}
}

// addChat reports whether the line is new.
func (c *core) addChat(line chatLine) bool {
	const maxAuthors = 4096
	ch := &c.chat
	if line.Number <= ch.latest[line.Author] {
		return false
	}
	if ch.latest == nil || len(ch.latest) > maxAuthors {
		ch.latest = map[proto.Peer]int{}
		for _, kept := range ch.lines {
			ch.latest[kept.Author] = kept.Number
		}
	}
	ch.latest[line.Author] = line.Number
	if ch.lines = append(ch.lines, line); len(ch.lines) > chatKept {
		if old := ch.lines[0]; old.Author == c.self.Peer {
			ch.own = slices.DeleteFunc(ch.own, func(l chatLine) bool { return l.Number <= old.Number })
		}
		ch.lines = ch.lines[1:]
	}
	ch.shown++
	return true
}
