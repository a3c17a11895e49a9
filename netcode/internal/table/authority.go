package table

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// HoldLimit is how long a piece may be held without moving.
const HoldLimit = 10 * time.Second

// Authority decides the order of all updates to a table.
type Authority struct {
	spec   *netcode.Table
	send   func(to proto.ID, data []byte)
	random *rand.Rand

	generation generation
	pieces     []piece
	histories  []history
	clients    []attachment

	layout  []netcode.Piece
	changer proto.ID
}

// history is as much of a piece's past as it takes to judge an update.
type history struct {
	// latest is the generation of the last update. Its author is 0 if the
	// authority made it.
	latest generation
	author proto.ID
	// revealed is the generation at which the piece turned face up.
	revealed generation
	movedAt  time.Duration
}

// admits reports whether a client had seen every update that it must build on.
func (h history) admits(from proto.ID, u update) bool {
	if from != h.author {
		return u.tag >= h.latest
	}
	// Its last update was admitted, and its tags never fall, so all that it can
	// have missed is the reveal.
	return u.loose || u.tag >= h.revealed
}

// attachment is one client since it was last sent the picture. Its number tells
// updates that build on that picture from older ones, even those that were meant
// for another authority.
type attachment struct {
	id      proto.ID
	number  uint32
	mayMove bool
}

// NewAuthority carries on the table that a client sees, with every piece where
// it last lay. The seed shuffles the deck, and must differ from that of any
// earlier authority.
func NewAuthority(from *Client, seed uint64, send func(to proto.ID, data []byte)) *Authority {
	a := &Authority{
		spec: from.spec, send: send, random: rand.New(rand.NewPCG(seed, 0)),
		pieces: slices.Clone(from.recorded), histories: make([]history, len(from.recorded)),
	}
	for id := range a.pieces {
		p := &a.pieces[id]
		p.at, p.holder = p.rest, 0
	}
	a.tidy()
	a.settle(0)
	return a
}

// Attach sends a member the whole table, and from then on every change. Updates
// that it sent before are dropped, and it repeats those that still matter. A
// spectator may not move pieces.
func (a *Authority) Attach(id proto.ID, mayMove bool) {
	if !mayMove {
		a.Detach(id)
	}
	client := attachment{id, a.random.Uint32(), mayMove}
	if i := a.find(id); i >= 0 {
		a.clients[i] = client
	} else {
		a.clients = append(a.clients, client)
	}
	a.send(id, picture{client.number, a.generation, mayMove, a.pieces}.encode())
}

// Detach forgets a member that has left, and puts back the piece that it held.
func (a *Authority) Detach(id proto.ID) {
	if i := a.find(id); i >= 0 {
		a.clients = slices.Delete(a.clients, i, i+1)
	}
	a.abandon(func(piece int) bool { return a.pieces[piece].holder == id })
}

// Tick puts back any piece that has been held still for [HoldLimit].
func (a *Authority) Tick(now time.Duration) {
	a.abandon(func(piece int) bool { return now-a.histories[piece].movedAt >= HoldLimit })
}

// Held reports whether any piece is being dragged.
func (a *Authority) Held() bool {
	return slices.ContainsFunc(a.pieces, func(p piece) bool { return p.holder != 0 })
}

// Layout returns where the face-up pieces lie, bottom first, and the member who
// last changed that, or 0. It changes only when a piece is put down. The slice
// is never modified, by the authority or the caller.
func (a *Authority) Layout() ([]netcode.Piece, proto.ID) { return a.layout, a.changer }

// Receive takes a client's message. It returns an error, and changes nothing, if
// the message is bogus: one that no sound client sends, however late.
func (a *Authority) Receive(now time.Duration, from proto.ID, data []byte) error {
	r := newReader(a.spec, data)
	r.require(r.Byte() == updateMessage)
	u := r.update()
	if r.Close() != nil {
		return errMalformed
	}
	i := a.find(from)
	if i < 0 || a.clients[i].number != u.attachment {
		return nil
	}
	switch holder := a.pieces[u.id].holder; {
	case !a.clients[i].mayMove:
		return errors.New("table: a spectator tried to move a piece")
	case u.tag > a.generation:
		return fmt.Errorf("table: an update builds on generation %d, and the latest is %d", u.tag, a.generation)
	case !a.histories[u.id].admits(from, u):
		return nil
	case holder != 0 && holder != from:
		return fmt.Errorf("table: an update moves piece %d, which its sender knew to be held", u.id)
	}
	if zone, ok := reserved(a.spec, a.pieces[u.id].kind, u.at); ok && !u.held {
		a.putBack(change{id: u.id, author: from, cause: inapplicable, zone: zone})
		return nil
	}
	a.record(now, from, u)
	return nil
}

func (a *Authority) record(now time.Duration, from proto.ID, u update) {
	p, h := &a.pieces[u.id], &a.histories[u.id]
	if u.held {
		// Nobody has two hands.
		a.abandon(func(other int) bool { return other != u.id && a.pieces[other].holder == from })
	}
	a.advance(u.id, from)
	if p.holder == 0 || p.at != u.at {
		h.movedAt = now
	}
	if p.holder == 0 || p.z != u.z {
		p.raised = a.generation
	}
	p.at, p.z, p.holder = u.at, u.z, from
	if !u.held {
		p.rest, p.holder = u.at, 0
		if p.kind == faceDown && p.at != deck(a.spec) {
			p.kind = a.spec.Deck.Kinds[a.random.IntN(len(a.spec.Deck.Kinds))]
			h.revealed = a.generation
		}
		a.settle(from)
	}
	a.announce(change{id: u.id, author: from}, u.seq)

	if len(u.z) > tidyDigits {
		a.tidy()
		for _, client := range slices.Clone(a.clients) {
			a.Attach(client.id, client.mayMove)
		}
	}
}

// abandon puts back the held pieces that match.
func (a *Authority) abandon(match func(id int) bool) {
	for id := range a.pieces {
		if holder := a.pieces[id].holder; holder != 0 && match(id) {
			a.putBack(change{id: id, author: holder, cause: abandoned})
		}
	}
}

// putBack returns a piece to where it last lay. Being the authority's own update,
// it causes any that are in flight to be discarded.
func (a *Authority) putBack(c change) {
	p := &a.pieces[c.id]
	p.at, p.holder = p.rest, 0
	a.advance(c.id, 0)
	a.settle(c.author)
	a.announce(c, 0)
}

// advance gives the next generation to an update of a piece.
func (a *Authority) advance(id int, author proto.ID) {
	a.generation++
	a.histories[id].latest, a.histories[id].author = a.generation, author
}

// announce tells every client of the latest update. Its author's copy carries
// the acknowledgement.
func (a *Authority) announce(c change, seq uint64) {
	c.generation, c.piece = a.generation, a.pieces[c.id]
	plain := c.encode()
	c.ack = seq
	for _, client := range a.clients {
		if client.id == c.author {
			a.send(client.id, c.encode())
		} else {
			a.send(client.id, plain)
		}
	}
}

// settle brings the layout up to date.
func (a *Authority) settle(by proto.ID) {
	var layout []netcode.Piece
	for _, id := range stacking(a.pieces) {
		if p := a.pieces[id]; p.kind != faceDown {
			layout = append(layout, netcode.Piece{Kind: p.kind, X: p.rest.x, Y: p.rest.y})
		}
	}
	if !slices.Equal(layout, a.layout) {
		a.layout, a.changer = layout, by
	}
}

// tidy gives the pieces the shortest levels that keep their order.
func (a *Authority) tidy() {
	for height, id := range stacking(a.pieces) {
		a.pieces[id].z, a.pieces[id].raised = firstLevel(height), 0
	}
}

func (a *Authority) find(id proto.ID) int {
	return slices.IndexFunc(a.clients, func(c attachment) bool { return c.id == id })
}
