package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// ErrEmptyHanded answers a drag or a release with no piece in hand. A few follow
// every lost race, until the player's menu has heard of it.
var ErrEmptyHanded = words.Error("table.empty-handed")

const none = -1

// Client is one member's view of a table, and their hand on it.
type Client struct {
	spec *netcode.Table
	me   proto.ID
	send func(data []byte)

	attachment uint32
	mayMove    bool
	seen       generation
	seq        uint64

	// recorded is the authority's last word on each piece. notes has this
	// client's newest update to each, until that is acknowledged or beaten.
	recorded []piece
	notes    []*update
	dragging int
}

// Notice tells the player that their move did not stand.
type Notice struct {
	// Winner, if not 0, is the member who got to the piece first.
	Winner proto.ID
	// Text is a sentence. It names no member.
	Text string
}

// NewClient returns a client that shows the table's starting layout, and can
// move nothing until the authority attaches it. The table must be valid.
func NewClient(spec *netcode.Table, me proto.ID, send func(data []byte)) *Client {
	pieces := deal(spec)
	return &Client{spec: spec, me: me, send: send, recorded: pieces, notes: make([]*update, len(pieces)), dragging: none}
}

// Pieces returns what to show, bottom piece first.
func (c *Client) Pieces() []ui.Piece {
	shown := c.shown()
	pieces := make([]ui.Piece, 0, len(shown))
	for _, id := range stacking(shown) {
		p := shown[id]
		pieces = append(pieces, ui.Piece{ID: id, Kind: p.kind, X: p.at.x, Y: p.at.y, Holder: int(p.holder)})
	}
	return pieces
}

// Picture returns a message that gives any client the table as this one last heard of it.
func (c *Client) Picture() []byte { return picture{generation: c.seen, pieces: c.recorded}.encode() }

// Dragging returns the ID of the piece in hand, or -1.
func (c *Client) Dragging() int { return c.dragging }

// Settled reports whether the client holds nothing and awaits no answer.
func (c *Client) Settled() bool {
	return c.dragging == none && !slices.ContainsFunc(c.notes, func(u *update) bool { return u != nil })
}

// Grab picks up a piece, and puts down any other that is in hand. The error is a
// sentence for the player.
func (c *Client) Grab(id int) error {
	switch {
	case !c.mayMove:
		return words.Error("table.players-only")
	case id < 0 || id >= len(c.recorded):
		return fmt.Errorf("the table has no piece %d", id)
	case id == c.dragging:
		return nil
	case c.show(id).holder != 0:
		return words.Error("table.taken")
	}
	if c.dragging != none {
		c.release(c.show(c.dragging).at)
	}
	// Only a piece that this client has just drawn is face down with a note.
	note := c.notes[id]
	regrab := note != nil && c.recorded[id].kind == faceDown
	c.dragging = id
	c.propose(update{id: id, held: true, loose: regrab, at: c.show(id).at, z: c.top().above()})
	return nil
}

// Drag moves the piece in hand, as near to x, y as the table's edges allow.
func (c *Client) Drag(x, y int) error {
	if c.dragging == none {
		return ErrEmptyHanded
	}
	if at := c.clamp(x, y); at != c.show(c.dragging).at {
		c.propose(c.next(c.dragging, true, at))
	}
	return nil
}

// Release puts down the piece in hand. One from the deck turns face up, unless
// it is put back there.
func (c *Client) Release(x, y int) error {
	if c.dragging == none {
		return ErrEmptyHanded
	}
	c.release(c.clamp(x, y))
	return nil
}

func (c *Client) release(at point) {
	id := c.dragging
	if c.recorded[id].kind == faceDown && at.within(radius(c.spec, faceDown), deck(c.spec)) {
		at = deck(c.spec)
	}
	c.dragging = none
	c.propose(c.next(id, false, at))
}

// next returns the update that continues a drag. A drag that began loose stays
// so until the piece is seen face up.
func (c *Client) next(id int, held bool, at point) update {
	loose := c.notes[id] != nil && c.notes[id].loose && c.recorded[id].kind == faceDown
	return update{id: id, held: held, loose: loose, at: at, z: c.show(id).z}
}

// propose shows an update and sends it.
func (c *Client) propose(u update) {
	c.seq++
	u.attachment, u.tag, u.seq = c.attachment, c.seen, c.seq
	c.notes[u.id] = &u
	c.send(u.encode())
}

// Receive takes a message from the authority, and returns what to tell the
// player. After an error nothing has changed.
func (c *Client) Receive(data []byte) ([]Notice, error) {
	r := newReader(c.spec, data)
	switch r.Byte() {
	case pictureMessage:
		if p := r.picture(); r.Close() == nil {
			return c.adopt(p), nil
		}
	case changeMessage:
		if ch := r.change(); r.Close() == nil {
			return c.apply(ch), nil
		}
	}
	return nil, errMalformed
}

func (c *Client) apply(ch change) []Notice {
	c.seen, c.recorded[ch.id] = ch.generation, ch.piece
	note := c.notes[ch.id]
	if ch.ack != 0 {
		if note != nil && note.seq == ch.ack {
			c.notes[ch.id] = nil
		}
		return nil
	}
	if note == nil && c.dragging != ch.id {
		return nil
	}
	c.interrupt(ch.id)
	switch {
	case ch.author != c.me:
		return []Notice{lostTo(ch.author)}
	case ch.cause == inapplicable:
		return []Notice{{Text: words.Say("table.reserved", "zone", words.Translate(c.spec.Reserved[ch.zone].Label))}}
	default:
		return []Notice{{Text: words.Say("table.too-long")}}
	}
}

func lostTo(winner proto.ID) Notice {
	return Notice{Winner: winner, Text: words.Say("table.lost")}
}

// interrupt abandons this client's branch of a piece's history.
func (c *Client) interrupt(id int) {
	c.notes[id] = nil
	if c.dragging == id {
		c.dragging = none
	}
}

// adopt starts again from a picture, and repeats each move of this client's that
// the picture lacks, unless someone else has been at the piece.
func (c *Client) adopt(p picture) (notices []Notice) {
	shown, notes, dragging := c.shown(), c.notes, c.dragging
	c.attachment, c.seen, c.mayMove = p.attachment, p.generation, p.mayMove
	c.recorded, c.notes = p.pieces, make([]*update, len(notes))
	if !c.mayMove {
		c.dragging = none
		return nil
	}
	var again []update
	for _, id := range stacking(shown) {
		was, is := shown[id], c.recorded[id]
		switch busy := notes[id] != nil || id == dragging; {
		case !busy && is.holder == c.me:
			// The member held it in an earlier life.
			again = append(again, update{id: id, at: is.rest})
		case !busy, id != dragging && is.holder == 0 && is.at == was.at:
		case is.holder == c.me, is.holder == 0 && (is.rest == was.rest || is.rest == was.at):
			again = append(again, update{id: id, held: id == dragging, at: was.at})
		default:
			c.interrupt(id)
			notices = append(notices, lostTo(is.holder))
		}
	}
	// The piece in hand goes last, as the authority allows only one.
	for _, held := range []bool{false, true} {
		for _, u := range again {
			if u.held == held {
				u.z = c.top().above()
				c.propose(u)
			}
		}
	}
	return notices
}

// show returns a piece as the player sees it.
func (c *Client) show(id int) piece {
	p := c.recorded[id]
	if note := c.notes[id]; note != nil {
		if p.holder == 0 || p.z != note.z {
			// The authority will give it a generation later than any seen.
			p.raised = math.MaxInt64 + generation(note.seq)
		}
		p.at, p.z, p.holder = note.at, note.z, 0
		if note.held {
			p.holder = c.me
		}
	}
	return p
}

func (c *Client) shown() []piece {
	pieces := make([]piece, len(c.recorded))
	for id := range pieces {
		pieces[id] = c.show(id)
	}
	return pieces
}

func (c *Client) top() level {
	var top level
	for id := range c.recorded {
		top = max(top, c.show(id).z)
	}
	return top
}

func (c *Client) clamp(x, y int) point {
	return point{min(max(x, 0), c.spec.Width), min(max(y, 0), c.spec.Height)}
}
