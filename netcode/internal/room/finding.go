package room

import (
	"encoding/json"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

const (
	maxFindings = 16
	// maxDetailRunes bounds a detail that is passed on, such as an error or a value.
	maxDetailRunes = 200
)

// finding is what a player learnt when its state was repaired.
type finding struct {
	Player string `json:"player"`
	// FirstFrame counts the frames after which the checksum first differed. For a
	// state over 32 KiB it is rounded up to a multiple of 10.
	FirstFrame netcode.Tick `json:"firstFrame"`
	// Fields compares the player's state with the right one after ComparedAt frames.
	ComparedAt netcode.Tick       `json:"comparedAt"`
	Fields     []plain.Difference `json:"fields"`
	RepairedBy string             `json:"repairedBy"`
}

func (c *core) publishFinding(change rollback.Change, how string) {
	f := finding{FirstFrame: tick(change.Frame), ComparedAt: tick(c.match.session.Confirmed()), Fields: change.Fields, RepairedBy: how}
	if f.FirstFrame == 0 {
		f.FirstFrame = f.ComparedAt
	}
	for i, d := range f.Fields {
		f.Fields[i] = plain.Difference{Field: clip(d.Field, maxDetailRunes), Got: clip(d.Got, maxDetailRunes), Want: clip(d.Want, maxDetailRunes)}
	}
	c.broadcast(kindFinding, f)
}

func (c *core) onFinding(in incoming, f *finding) error {
	if m := c.match; len(m.findings) < maxFindings {
		f.Player = c.nameOf(in.from.ID)
		m.findings = append(m.findings, *f)
	}
	return nil
}

// DesyncReport returns, as JSON, what is known of the latest match's desyncs, or nil.
func (c *core) DesyncReport() []byte {
	if c.match == nil || len(c.match.findings) == 0 {
		return nil
	}
	report, err := json.MarshalIndent(struct {
		Version int           `json:"version"`
		Game    string        `json:"game"`
		Desyncs []finding     `json:"desyncs"`
		Setup   netcode.Setup `json:"setup"`
		// Replay has the inputs that lead to them.
		Replay []byte `json:"replay"`
	}{1, c.game.id, c.match.findings, c.match.setup, c.Replay()}, "", "  ")
	if err != nil {
		panic(err) // It is all plain data.
	}
	return report
}

// clip cuts text to a number of characters.
func clip(text string, runes int) string {
	for i := range text {
		if runes--; runes < 0 {
			return text[:i] + "…"
		}
	}
	return text
}
