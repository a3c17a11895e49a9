package room

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A member that starts over with its admin may miss a line on the way. If it took the
// next one before the log came, it would take the missing line for one that it has had.
func TestChatWaitsForTheLogAfterAGap(t *testing.T) {
	p := newParlour(t, ui.Lobby)
	admin, member := p.members[0], p.members[2]
	from := member.admin()
	lines := []chatLine{{Author: admin.self.Peer, Number: 1, Text: "one"}, {Author: admin.self.Peer, Number: 2, Text: "two"}}

	member.chat.via = nil
	member.takeChat(from, &chatBatch{News: true, Lines: lines[1:]})
	member.takeChat(from, &chatBatch{Log: true, Lines: lines})
	if p.run(100 * time.Millisecond); !slices.Equal(member.chat.lines, lines) {
		t.Errorf("the member has %+v", member.chat.lines)
	}
}
