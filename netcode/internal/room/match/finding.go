package match

import (
	"cmp"
	"encoding/json"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
)

const maxFindings = 16

// publishFinding tells every player what a repair changed here, for the desync report.
func (m *replica) publishFinding(change rollback.Change, how string) {
	f := message.FindingBody{
		FirstFrame: netcode.Tick(cmp.Or(change.Frame, m.Confirmed())), ComparedAt: netcode.Tick(m.Confirmed()),
		Fields: change.Fields, RepairedBy: how,
	}
	for i, d := range f.Fields {
		f.Fields[i] = inspect.Difference{Field: notice.Clip(d.Field), Got: notice.Clip(d.Got), Want: notice.Clip(d.Want)}
	}
	m.me.Broadcast(message.Finding, f)
}

func (m *Match) onFinding(in membership.Incoming, f *message.FindingBody) error {
	if h := &m.history; len(h.findings) < maxFindings {
		f.Player = m.me.NameOf(in.From.ID)
		h.findings = append(h.findings, *f)
	}
	return nil
}

// HasReport reports whether anything is known of a desync.
func (m *Match) HasReport() bool { return len(m.history.findings) > 0 }

// DesyncReport returns that as JSON, or nil.
func (m *Match) DesyncReport() []byte {
	if !m.HasReport() {
		return nil
	}
	report, err := json.MarshalIndent(struct {
		Version int                   `json:"version"`
		Game    string                `json:"game"`
		Desyncs []message.FindingBody `json:"desyncs"`
		Setup   netcode.Setup         `json:"setup"`
		// Replay has the inputs that lead to them.
		Replay []byte `json:"replay"`
	}{1, m.game.ID, m.history.findings, m.setup, m.Replay(nil)}, "", "  ")
	if err != nil {
		panic(err) // It is all plain data.
	}
	return report
}
