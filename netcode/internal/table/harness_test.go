package table

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// The pieces of testTable: two face up, then the deck.
const (
	rock = iota
	gem
	card
	pieceCount = card + 2
)

func testTable() *netcode.Table {
	return &netcode.Table{
		Width: 100, Height: 100,
		Kinds:    []netcode.PieceKind{{Radius: 5}, {Radius: 3}, {Radius: 6}},
		Layout:   []netcode.Piece{{Kind: 0, X: 10, Y: 10}, {Kind: 1, X: 20, Y: 10}},
		Reserved: []netcode.Zone{{Label: "a spawn point", X: 50, Y: 50, Radius: 20}},
		Deck:     netcode.Deck{X: 90, Y: 90, Count: 2, Kinds: []int{1, 2}},
	}
}

// fataler is what tests and rapid's properties have in common.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// room joins an authority to its clients by queues that the test empties.
type room struct {
	t         fataler
	now       time.Duration
	authority *Authority
	members   []*member
}

type member struct {
	*Client
	up, down [][]byte
	notices  []Notice
}

// newRoom returns a settled room. Member i has the ID i+1.
func newRoom(t fataler, players int) *room {
	r := &room{t: t, members: make([]*member, players)}
	for i := range players {
		r.join(i)
	}
	r.promote(r.members[0], 1)
	r.settle()
	return r
}

// join gives member i a new client, as a reload does.
func (r *room) join(i int) *member {
	m := &member{}
	m.Client = NewClient(testTable(), proto.ID(i+1), func(data []byte) { m.up = append(m.up, data) })
	r.members[i] = m
	return m
}

// promote makes a member the admin. What the old one had sent is lost.
func (r *room) promote(admin *member, seed uint64) {
	r.authority = NewAuthority(admin.Client, seed, func(to proto.ID, data []byte) {
		r.members[to-1].down = append(r.members[to-1].down, data)
	})
	for _, m := range r.members {
		m.down = nil
		r.authority.Attach(m.me, true)
	}
}

func (r *room) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatalf("unexpected error: %v", err)
	}
}

// up and down deliver one message, if there is one.
func (r *room) up(m *member) bool {
	if len(m.up) == 0 {
		return false
	}
	data := m.up[0]
	m.up = m.up[1:]
	r.must(r.authority.Receive(r.now, m.me, data))
	return true
}

func (r *room) down(m *member) bool {
	if len(m.down) == 0 {
		return false
	}
	data := m.down[0]
	m.down = m.down[1:]
	notices, err := m.Receive(data)
	r.must(err)
	m.notices = append(m.notices, notices...)
	return true
}

// settle delivers everything, the first member's messages first.
func (r *room) settle() {
	for slices.ContainsFunc(r.members, r.up) || slices.ContainsFunc(r.members, r.down) {
		continue
	}
}

// agree settles the room, and checks that everyone then sees the authority's table.
func (r *room) agree() {
	r.t.Helper()
	r.settle()
	var want []ui.Piece
	var layout []netcode.Piece
	for _, id := range stacking(r.authority.pieces) {
		p := r.authority.pieces[id]
		want = append(want, ui.Piece{ID: id, Kind: p.kind, X: p.at.x, Y: p.at.y, Holder: int(p.holder)})
		if p.kind != faceDown {
			layout = append(layout, netcode.Piece{Kind: p.kind, X: p.at.x, Y: p.at.y})
		}
		if _, on := reserved(r.authority.spec, p.kind, p.rest); on {
			r.t.Fatalf("piece %d lies on a reserved zone, at %v", id, p.rest)
		}
	}
	for _, m := range r.members {
		if got := m.Pieces(); !slices.Equal(got, want) {
			r.t.Fatalf("member %d sees\n%v\nand the authority has\n%v", m.me, got, want)
		}
		for _, p := range want {
			if (p.Holder == int(m.me)) != (m.Dragging() == p.ID) {
				r.t.Fatalf("member %d drags %d, and the authority has %+v", m.me, m.Dragging(), p)
			}
		}
		if m.Settled() != (m.Dragging() == none) {
			r.t.Fatalf("member %d still awaits an answer", m.me)
		}
	}
	if got, _ := r.authority.Layout(); !r.authority.Held() && !slices.Equal(got, layout) {
		r.t.Fatalf("the layout is %v, and the table shows %v", got, layout)
	}
}

func (r *room) move(m *member, id, x, y int) {
	r.t.Helper()
	r.must(m.Grab(id))
	r.must(m.Release(x, y))
}

func (m *member) piece(id int) ui.Piece {
	pieces := m.Pieces()
	return pieces[slices.IndexFunc(pieces, func(p ui.Piece) bool { return p.ID == id })]
}
