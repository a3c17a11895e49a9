package room

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/table"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// pointerLife is how long a pointer shows after it last moved.
const pointerLife = 3 * time.Second

type pointer struct {
	x, y  int
	until time.Duration
}

// tableMessage says which way a message of the table goes.
type tableMessage struct {
	ToAuthority bool `json:"up,omitempty"`
}

func (c *core) openTable() {
	if spec := c.game.lobby.Table; spec != nil {
		c.lobby.table = table.NewClient(spec, c.self.ID, func(data []byte) {
			if c.seated {
				c.send(c.admin(), kindTable, tableMessage{ToAuthority: true}, data)
			}
		})
	}
}

// attachTable is for the admin. A new one carries on the table as it last saw it.
func (c *core) attachTable(p *peer) {
	l := &c.lobby
	if l.table == nil {
		return
	}
	if l.authority == nil {
		l.authority = table.NewAuthority(l.table, c.rng.Uint64(), func(to proto.ID, data []byte) {
			for p := range c.audience {
				if p.ID == to {
					c.send(p, kindTable, tableMessage{}, data)
				}
			}
		})
	}
	l.authority.Attach(p.ID, c.term.slotOf(p.Peer) >= 0)
}

func (c *core) onTable(in incoming, m *tableMessage) error {
	l := &c.lobby
	switch {
	case m.ToAuthority && l.authority != nil && in.from.viewer.plays:
		return l.authority.Receive(c.now, in.from.ID, in.blob)
	case m.ToAuthority || l.table == nil || in.from != c.admin():
		return nil
	}
	notices, err := l.table.Receive(in.blob)
	for _, n := range notices {
		if n.Winner != 0 {
			c.notify("%s got to that piece first.", c.nameOf(n.Winner))
		} else {
			c.notify("%s", n.Text)
		}
		c.notices[len(c.notices)-1].Table = true
	}
	return err
}

// runTable makes the table part of the lobby's data, so that what the players confirm
// is the arena that they play.
func (c *core) runTable() {
	l := &c.lobby
	if l.authority == nil {
		return
	}
	l.authority.Tick(c.now)
	pieces, by := l.authority.Layout()
	if slices.Equal(l.layout, pieces) {
		return
	}
	l.layout = pieces
	value := string(toJSON(pieces))
	if value != l.talks.Data()[tableProperty] && l.talks.Edit(tableProperty, c.term.slotOfID(by), value) == nil && by != c.self.ID {
		lobbyHost{c}.Changed(tableProperty, c.term.slotOfID(by))
	}
}

// touchTable carries out a Grab, a Drag, a Release or a Point.
func (c *core) touchTable(cmd ui.Command) (err error) {
	client := c.lobby.table
	if client == nil || c.lobby.talks == nil {
		return errNoLobby
	}
	switch cmd.Do {
	case ui.Grab:
		return client.Grab(cmd.Index)
	case ui.Drag:
		err = client.Drag(cmd.X, cmd.Y)
	case ui.Release:
		err = client.Release(cmd.X, cmd.Y)
	default:
	}
	spec := c.game.lobby.Table
	datagram := wire.AppendCount(wire.AppendCount([]byte{datagramPointer}, min(max(cmd.X, 0), spec.Width)), min(max(cmd.Y, 0), spec.Height))
	for _, p := range c.players {
		if p != c.self {
			p.link.Datagram(datagram)
		}
	}
	if errors.Is(err, table.ErrEmptyHanded) { // The player has been told why.
		return nil
	}
	return err
}

func (c *core) onPointer(from *peer, data []byte) error {
	spec, r := c.game.lobby.Table, wire.NewReader(data)
	if spec == nil {
		return wire.ErrMalformed
	}
	p := pointer{x: r.Count(spec.Width), y: r.Count(spec.Height), until: c.now + pointerLife}
	if r.Close() == nil {
		from.pointer = p
	}
	return r.Err()
}
