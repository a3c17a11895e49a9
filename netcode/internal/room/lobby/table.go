package lobby

import (
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/table"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// pointerLife is how long a pointer shows after it last moved.
const pointerLife = 3 * time.Second

// Table is a member's side of the shared table, and for the admin its authority too.
type Table struct {
	roster *roster.Roster
	me     *membership.Standing
	spec   *netcode.Table
	rng    *rand.Rand

	// client is nil until Open, and if the game has no table.
	client    *table.Client
	authority *table.Authority
	// layout is the last that takeLayout returned.
	layout   []netcode.Piece
	pointers roster.Notes[pointer]
}

type pointer struct {
	x, y  int
	until time.Duration
}

// Open lays the table out, once this member has an ID.
func (t *Table) Open() {
	if t.spec == nil {
		return
	}
	t.client = table.NewClient(t.spec, t.roster.Self.ID, func(data []byte) {
		if t.me.Seated() {
			t.me.Send(t.me.Admin(), message.Table, message.TableBody{ToAuthority: true}, data)
		}
	})
}

// attach is for the admin. A new one carries on the table as it last saw it.
func (t *Table) attach(p *roster.Peer) {
	if t.client == nil {
		return
	}
	if t.authority == nil {
		t.authority = table.NewAuthority(t.client, t.rng.Uint64(), func(to proto.ID, data []byte) {
			for p := range t.roster.Audience {
				if p.ID == to {
					t.me.Send(p, message.Table, message.TableBody{}, data)
				}
			}
		})
	}
	t.authority.Attach(p.ID, t.me.Term().Includes(p.Peer))
}

// Detach has the admin forget a member, unless it serves another life of theirs.
func (t *Table) Detach(p *roster.Peer) {
	for other := range t.roster.Audience {
		if other != p && other.ID == p.ID {
			return
		}
	}
	if t.authority != nil {
		t.authority.Detach(p.ID)
	}
}

func (t *Table) held() bool    { return t.authority != nil && t.authority.Held() }
func (t *Table) settled() bool { return t.client == nil || t.client.Settled() }

// takeLayout returns where the admin has the pieces and who last moved one, if that is news.
func (t *Table) takeLayout() (pieces []netcode.Piece, by proto.ID, moved bool) {
	if t.authority == nil {
		return nil, 0, false
	}
	t.authority.Tick(t.roster.Now())
	pieces, by = t.authority.Layout()
	moved, t.layout = !slices.Equal(t.layout, pieces), pieces
	return pieces, by, moved
}

func (t *Table) receive(in membership.Incoming, body *message.TableBody) error {
	switch {
	case body.ToAuthority && t.authority != nil && in.From.ServedAsPlayer():
		return t.authority.Receive(t.roster.Now(), in.From.ID, in.Blob)
	case body.ToAuthority || t.client == nil || in.From != t.me.Admin():
		return nil
	}
	notices, err := t.client.Receive(in.Blob)
	for _, n := range notices {
		if n.Winner != 0 {
			t.roster.Notices.Add(notice.Notice{Kind: notice.PieceLost, Name: t.me.NameOf(n.Winner)})
		} else {
			t.roster.Notices.Add(notice.Notice{Kind: notice.PieceReturned, Detail: n.Text})
		}
	}
	return err
}

// touch carries out a Grab, a Drag, a Release or a Point.
func (t *Table) touch(cmd ui.Command) (err error) {
	if t.client == nil {
		return errNoLobby
	}
	switch cmd.Do {
	case ui.Grab:
		return t.client.Grab(cmd.Index)
	case ui.Drag:
		err = t.client.Drag(cmd.X, cmd.Y)
	case ui.Release:
		err = t.client.Release(cmd.X, cmd.Y)
	default:
	}
	x, y := min(max(cmd.X, 0), t.spec.Width), min(max(cmd.Y, 0), t.spec.Height)
	datagram := wire.AppendCount(wire.AppendCount([]byte{message.PointerDatagram}, x), y)
	for _, p := range t.me.Players {
		if p != t.roster.Self {
			p.Link.Datagram(datagram)
		}
	}
	if errors.Is(err, table.ErrEmptyHanded) { // The player has been told why.
		return nil
	}
	return err
}

// ReceivePointer takes where another member points.
func (t *Table) ReceivePointer(from *roster.Peer, data []byte) error {
	if t.spec == nil {
		return wire.ErrMalformed
	}
	r := wire.NewReader(data)
	p := pointer{x: r.Count(t.spec.Width), y: r.Count(t.spec.Height), until: t.roster.Now() + pointerLife}
	if r.Close() == nil {
		*t.pointers.Of(from) = p
	}
	return r.Err()
}

// Describe fills in the table's part of a view.
func (t *Table) Describe(v *ui.View) {
	if t.client == nil {
		return
	}
	v.Pieces, v.Dragging = t.client.Pieces(), t.client.Dragging()
	for _, p := range t.roster.Others() {
		if at := t.pointers.Of(p); t.roster.Now() < at.until && t.me.Term().Includes(p.Peer) {
			v.Pointers = append(v.Pointers, ui.Pointer{Member: int(p.ID), X: at.x, Y: at.y})
		}
	}
}
