package room

import (
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func FuzzSnapshot(f *testing.F) {
	p := newParlour(f, ui.Playing)
	p.run(time.Second)
	admin, member := p.members[0], p.members[2]
	f.Add(encodeSnapshot(admin.term, admin.match.session.Base()))
	f.Fuzz(func(t *testing.T, data []byte) {
		snap, err := member.parseSnapshot(data)
		if err != nil {
			return
		}
		member.match = nil
		if err := member.restore(snap); (err == nil) != (member.match != nil) || err == nil && member.match.session.Frame() != snap.Frame {
			t.Errorf("restoring frame %d gave %v and the match %+v", snap.Frame, err, member.match)
		}
	})
}
