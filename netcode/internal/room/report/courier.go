// Package report tells the server how this member's matches go and end, and learns what it makes of them.
//
// A [Witness] makes the statements. A [Courier] keeps them, across reloads too, and delivers
// them until the server has closed the match.
package report

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// A filing is repeated after firstWait, and then after twice as long each time, up to longestWait.
const (
	firstWait   = 2 * time.Second
	longestWait = 8 * time.Second
	// atOnce bounds the filings that leave together, after a long time without the server.
	atOnce = 16
)

// Store is storage that outlasts this member's program.
type Store interface {
	Load() [][]byte
	// Store replaces what is kept under a name, or with nil forgets it.
	Store(name string, data []byte) error
}

// folderVersion is that of the stored format.
const folderVersion = 1

// folder has all that is to be said of one match. It holds no secret, not even the room's code.
type folder struct {
	Version int `json:"version"`
	// Name tells the room, the member and the match from any other.
	Name string `json:"name"`
	// Seat stands for the first two.
	Seat   string                    `json:"seat"`
	Own    proto.Signed              `json:"own"`
	Result []byte                    `json:"result"`
	Others map[proto.ID]proto.Signed `json:"others"`
	// Tickets has those of the other players. Exhibit is the one that Own names, unless that was too large to store.
	Tickets map[proto.ID][]byte `json:"tickets,omitempty"`
	Exhibit []byte              `json:"exhibit,omitempty"`

	// said is what Own says. attends is set while this life is in the match.
	said    *proto.Statement
	attends bool
	// number is that of its filings. It is 0 until the first on this socket, since the last change.
	number    int
	delivered bool
	due, wait time.Duration
	// wanted, if set, is where the server wants the exhibit from.
	wanted *int
}

// maxStoredExhibit leaves room in a browser's storage.
const maxStoredExhibit = 512 << 10

func parseFolder(data []byte) *folder {
	var f folder
	if json.Unmarshal(data, &f) != nil || f.Version != folderVersion || f.Name == "" || f.Others == nil || len(f.Others) > proto.MaxOthers {
		return nil
	}
	if f.said = f.Own.Read(); f.said == nil {
		return nil
	}
	return &f
}

// Courier takes folders to the server.
type Courier struct {
	store   Store
	folders []*folder
	number  int
}

// NewCourier returns one with the folders on a store, which may be nil. It leaves alone what it can't read.
func NewCourier(store Store) *Courier {
	c := &Courier{store: store}
	if store == nil {
		return c
	}
	for _, data := range store.Load() {
		if f := parseFolder(data); f != nil {
			c.folders = append(c.folders, f)
		}
	}
	return c
}

// save stores a folder that has changed.
func (c *Courier) save(f *folder) {
	if c.store != nil && slices.Contains(c.folders, f) {
		stored := *f
		if len(f.Exhibit) > maxStoredExhibit {
			stored.Exhibit = nil
		}
		data, _ := json.Marshal(stored) // It is plain data.
		_ = c.store.Store(f.Name, data) // It is still sent, if the server is there.
	}
}

// post takes a folder with a new statement.
func (c *Courier) post(f *folder) {
	if f.number, f.delivered, f.wanted = 0, false, nil; !slices.Contains(c.folders, f) {
		c.folders = append(c.folders, f)
	}
	c.save(f)
}

// Reconnected has everything said again: the server tells who is in a match by their socket.
func (c *Courier) Reconnected() {
	for _, f := range c.folders {
		f.number = 0
	}
}

// Deliver sends what is due. A player who is out of a match goes on asking, to learn how it ended.
func (c *Courier) Deliver(now time.Duration, send func(proto.Live)) {
	awaited := 0
	for _, f := range slices.Backward(c.folders) {
		switch first := f.number == 0; {
		case awaited >= atOnce:
		case first:
			c.number++
			f.number, f.due, f.wait = c.number, now+firstWait, firstWait
			send(f.filing(f.said.Stand != proto.Playing || !f.attends))
		case now >= f.due:
			f.wait = min(2*f.wait, longestWait)
			f.due = now + f.wait
			send(f.filing(true))
		}
		if !f.delivered && f.wait < longestWait {
			awaited++
		}
	}
}

func (f *folder) filing(withOthers bool) proto.Live {
	filing := &proto.Filing{Number: f.number, Own: f.Own, Result: f.Result, Attends: f.attends && f.said.Stand.InPlay()}
	for _, id := range slices.Sorted(maps.Keys(f.Others)) {
		if withOthers {
			filing.Others = append(filing.Others, f.Others[id])
		}
	}
	for _, id := range slices.Sorted(maps.Keys(f.Tickets)) {
		if f.said.Exhibit != nil && f.wanted == nil {
			filing.Tickets = append(filing.Tickets, f.Tickets[id])
		}
	}
	if f.wanted != nil {
		filing.Others, filing.Piece = nil, &proto.Piece{Offset: *f.wanted, Data: f.Exhibit[*f.wanted:min(*f.wanted+proto.PieceBytes, len(f.Exhibit))]}
	}
	return proto.Live{Filing: filing}
}

// Receive takes the server's answer to a filing.
func (c *Courier) Receive(r *proto.Receipt) { c.receive(r) }

// receive returns the folder that a receipt closes, if any.
func (c *Courier) receive(r *proto.Receipt) (closed *folder) {
	i := slices.IndexFunc(c.folders, func(f *folder) bool { return f.number == r.Number && f.number != 0 })
	if i < 0 {
		return nil
	}
	f := c.folders[i]
	if w := r.Wants; !r.Closed && w != nil && *w >= 0 && *w < len(f.Exhibit) {
		if f.wanted == nil || *f.wanted != *w {
			f.due, f.wait = 0, firstWait/2
		}
		f.wanted, f.delivered = w, false
		return nil
	}
	if f.delivered, f.wanted = true, nil; !r.Closed {
		// Those whom it has not met since the match went back may yet bring a result, so then it goes on asking.
		if f.attends && f.said.Stand == proto.Playing && f.said.Show == nil && len(f.said.Unmet) == 0 {
			f.due = 1<<63 - 1
		}
		return nil
	}
	if c.folders = slices.Delete(c.folders, i, i+1); c.store != nil {
		_ = c.store.Store(f.Name, nil) // One that stays is only sent again.
	}
	return f
}

// Undelivered counts the matches of which the server lacks this player's last word.
func (c *Courier) Undelivered() (count int) {
	for _, f := range c.folders {
		if playing := f.attends && f.said.Stand.InPlay(); !f.delivered && !playing {
			count++
		}
	}
	return count
}
