package room

import (
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const noticesKept = 20

// Notify adds a sentence to the notices in the View.
func (c *core) Notify(text string) { c.notify("%s", text) }

// notify tells the player of something that has happened.
func (c *core) notify(format string, args ...any) {
	notice := ui.Notice{Number: 1, Text: fmt.Sprintf(format, args...)}
	if n := len(c.notices); n > 0 {
		notice.Number += c.notices[n-1].Number
	}
	c.notices = append(c.notices[max(0, len(c.notices)-noticesKept+1):], notice)
}

// announce tells the player how a term differs from the last.
func (c *core) announce(old, t *term) {
	for _, s := range old.Seats {
		if slot := t.slotOfID(s.ID); s.present() && s.ID != c.self.ID && (slot < 0 || !t.Seats[slot].present()) {
			c.notify("%s left.", s.Name)
		}
	}
	for _, s := range t.Seats {
		switch slot := old.slotOfID(s.ID); {
		case s.ID == c.self.ID:
		case slot < 0:
			c.notify("%s joined.", s.Name)
		case s.present() && old.Seats[slot].Life != s.Life:
			c.notify("%s is back.", s.Name)
		}
	}
	if t.Admin != old.Admin {
		c.notify("%s is now the admin.", c.nameOf(t.Admin))
	}
	if t.Mode == inLobby && t.Reason != "" && (old.Match != nil || t.Round != old.Round) {
		c.notify("%s", t.Reason)
	}
}
