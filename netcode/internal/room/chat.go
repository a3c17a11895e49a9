package room

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hindsight-netplay/hindsight/internal/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Each author numbers their lines, and sends them to the admin, who puts all lines in
// one order and passes them on. Everyone ignores a number that they have had. So an
// author can safely offer its lines again to a new admin, and none is lost or doubled.

const (
	maxChatRunes = 400
	// chatKept is how many lines a member keeps, and a newcomer gets.
	chatKept = 100
	// maxUnsent is how many of its lines an author may have on their way.
	maxUnsent   = 32
	noticesKept = 20
)

type chat struct {
	lines []chatLine
	// shown counts every line that this member has had.
	shown  int
	latest map[proto.Peer]int
	// own has this member's recent lines. offered counts those sent to via, the admin
	// whose log this member last got.
	own     []chatLine
	offered int
	via     *peer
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
	Offer bool       `json:"offer,omitempty"`
	Log   bool       `json:"log,omitempty"`
	Lines []chatLine `json:"lines"`
}

type heldChat struct {
	from  *peer
	batch *chatBatch
}

func (c *core) say(text string) error {
	ch := &c.chat
	text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
	number := 1
	if n := len(ch.own); n > 0 {
		number = ch.own[n-1].Number + 1
	}
	switch n := utf8.RuneCountInString(text); {
	case n == 0:
		return nil
	case n > maxChatRunes:
		return fmt.Errorf("a line of chat can have %d characters, and this has %d", maxChatRunes, n)
	case number-ch.latest[c.self.Peer] > maxUnsent:
		return errors.New("your last lines have not been delivered yet: wait a moment")
	}
	ch.own = append(ch.own[max(0, len(ch.own)-chatKept+1):], chatLine{Number: number, Text: text})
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
	if n := len(ch.own); n > 0 && ch.own[n-1].Number > ch.offered && ch.via != nil && ch.via == c.admin() {
		unsent := slices.IndexFunc(ch.own, func(l chatLine) bool { return l.Number > ch.offered })
		ch.offered = ch.own[n-1].Number
		c.send(ch.via, kindChat, chatBatch{Offer: true, Lines: ch.own[unsent:]}, nil)
	}
}

func (c *core) sendChatLog(to *peer) {
	c.send(to, kindChat, chatBatch{Log: true, Lines: c.chat.lines}, nil)
}

func (c *core) onChat(in incoming, batch *chatBatch) error {
	const maxLocked = 64 * maxUnsent
	tooLong := func(l chatLine) bool {
		return utf8.RuneCountInString(l.Text) > maxChatRunes || len(l.Name) > maxChatRunes
	}
	switch {
	case len(batch.Lines) > chatKept || slices.ContainsFunc(batch.Lines, tooLong):
		return errors.New("it sent chat that is too long")
	case len(c.chat.locked) > maxLocked:
		return errors.New("it flooded the chat")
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
			if c.chat.add(line) {
				news = append(news, line)
			}
		}
		for p := range c.audience {
			if p != c.self && len(news) > 0 {
				c.send(p, kindChat, chatBatch{Lines: news}, nil)
			}
		}
	case !batch.Offer && from == c.admin():
		for _, line := range batch.Lines {
			c.chat.add(line)
		}
		if batch.Log {
			c.chat.via, c.chat.offered = from, 0
		}
	}
}

// add reports whether the line is new.
func (ch *chat) add(line chatLine) bool {
	const maxAuthors = 4096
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
	ch.lines = append(ch.lines[max(0, len(ch.lines)-chatKept+1):], line)
	ch.shown++
	return true
}

// notify tells the player of something that has happened.
func (c *core) notify(format string, args ...any) {
	notice := ui.Notice{Number: 1, Text: fmt.Sprintf(format, args...)}
	if n := len(c.notices); n > 0 {
		notice.Number += c.notices[n-1].Number
	}
	c.notices = append(c.notices[max(0, len(c.notices)-noticesKept+1):], notice)
}
