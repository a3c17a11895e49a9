package table

import (
	"flag"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// TestMain fixes the seed, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// node is an update in the graph that the protocol's invariants speak of. The
// graph is built from the messages alone, and the code under test never sees it.
type node struct {
	// author is 0 for the authority's own updates.
	author proto.ID
	// parent is what its author displayed when making it.
	parent *node
	at     point
	holder proto.ID
	// generation is set once it is recorded.
	generation generation
}

// observer follows every update in a room.
type observer struct {
	*room
	// recorded is each piece's history.
	recorded [pieceCount][]*node
	views    map[*member]*view
}

type view struct {
	displayed [pieceCount]*node
	// retired holds the updates that were displayed once, and children the one
	// that this client made from each.
	retired  map[*node]bool
	children map[*node]*node
	upbound  []*node
}

func observe(r *room) *observer {
	o := &observer{room: r, views: map[*member]*view{}}
	for id, p := range r.authority.pieces {
		o.recorded[id] = []*node{{at: p.at}}
	}
	for _, m := range r.members {
		v := &view{retired: map[*node]bool{}, children: map[*node]*node{}}
		for id := range pieceCount {
			v.displayed[id] = o.recorded[id][0]
		}
		o.views[m] = v
	}
	return o
}

func decode[T any](data []byte, body func(*reader) T) T {
	return body(newReader(testTable(), data[1:]))
}

func (o *observer) display(v *view, id int, n *node) {
	if v.retired[n] {
		o.t.Fatalf("display: an update of piece %d is displayed for a second time", id)
	}
	v.retired[v.displayed[id]] = true
	v.displayed[id] = n
}

// act lets a member do something, and notes the updates that it makes.
func (o *observer) act(m *member, action func()) {
	sent, v := len(m.up), o.views[m]
	action()
	for _, data := range m.up[sent:] {
		u := decode(data, (*reader).update)
		n := &node{author: m.me, parent: v.displayed[u.id], at: u.at}
		if u.held {
			n.holder = m.me
		}
		if v.children[n.parent] != nil {
			o.t.Fatalf("forwards: member %d made two updates from one parent", m.me)
		}
		v.children[n.parent] = n
		v.upbound = append(v.upbound, n)
		o.display(v, u.id, n)
	}
}

// serve lets the authority do something, and notes the updates that it records.
// One of them may be own, which it received from m.
func (o *observer) serve(m *member, own *node, action func()) {
	sent := len(m.down)
	action()
	for _, data := range m.down[sent:] {
		c := decode(data, (*reader).change)
		history := o.recorded[c.id]
		last := history[len(history)-1]
		n := &node{parent: last, at: c.piece.at, holder: c.piece.holder}
		if c.ack != 0 {
			n = own
		}
		if n.parent != last || c.generation <= last.generation {
			o.t.Fatalf("linear: generation %d of piece %d does not follow from the one before", c.generation, c.id)
		}
		n.generation = c.generation
		o.recorded[c.id] = append(history, n)
	}
}

func (o *observer) deliverUp(m *member) bool {
	if len(m.up) == 0 {
		return false
	}
	v, u := o.views[m], decode(m.up[0], (*reader).update)
	n := v.upbound[0]
	v.upbound = v.upbound[1:]
	o.serve(m, n, func() { o.up(m) })
	if n.generation == 0 && !slices.ContainsFunc(o.recorded[u.id], func(s *node) bool {
		return s.author != m.me && s.generation > u.tag && !n.descendsFrom(s)
	}) {
		o.t.Fatalf("discard: member %d's update %+v was discarded with no rival", m.me, u)
	}
	return true
}

func (n *node) descendsFrom(ancestor *node) bool {
	return n != nil && (n == ancestor || n.parent.descendsFrom(ancestor))
}

func (o *observer) find(c change) *node {
	history := o.recorded[c.id]
	return history[slices.IndexFunc(history, func(n *node) bool { return n.generation == c.generation })]
}

func (o *observer) deliverDown(m *member) bool {
	if len(m.down) == 0 {
		return false
	}
	v, c, told := o.views[m], decode(m.down[0], (*reader).change), len(m.notices)
	o.down(m)
	conflicts := 0
	if c.ack == 0 {
		if was := v.displayed[c.id]; was.author == m.me && (was.generation == 0 || was.holder == m.me) {
			conflicts = 1
		}
		o.display(v, c.id, o.find(c))
	}
	if got := len(m.notices) - told; got != conflicts {
		o.t.Fatalf("member %d got %d notices for %d conflicts", m.me, got, conflicts)
	}
	return true
}

// check holds the invariants that are about a moment rather than a step.
func (o *observer) check() {
	for _, m := range o.members {
		v := o.views[m]
		downbound := map[*node]bool{}
		for _, data := range m.down {
			if c := decode(data, (*reader).change); c.ack == 0 {
				downbound[o.find(c)] = true
			}
		}
		for id, n := range v.displayed {
			if p := m.piece(id); (point{p.X, p.Y}) != n.at || p.Holder != int(n.holder) || v.children[n] != nil {
				o.t.Fatalf("display: member %d shows %+v, not %+v", m.me, p, n)
			}
			const superseded, displayed, inFlight = 0, 1, 2
			stage := superseded
			for _, r := range o.recorded[id] {
				switch {
				case v.retired[r] && stage == superseded:
				case r == n && stage == superseded:
					stage = displayed
				case downbound[r]:
					stage = inFlight
				default:
					o.t.Fatalf("record: member %d has generation %d of piece %d out of turn", m.me, r.generation, id)
				}
			}
		}
	}
}

// play makes a member grab, drag, release or regrab, on or off the reserved zone.
func play(t *rapid.T, m *member) {
	at := rapid.SampledFrom([]point{{5, 80}, {80, 20}, {30, 5}, {50, 50}, {89, 90}}).Draw(t, "at")
	switch id, action := m.Dragging(), rapid.IntRange(0, 3).Draw(t, "action"); {
	case id == none || action == 3:
		_ = m.Grab(rapid.IntRange(0, pieceCount-1).Draw(t, "piece"))
	case action == 0:
		_ = m.Drag(at.x, at.y)
	default:
		_ = m.Release(at.x, at.y)
		if action == 2 {
			_ = m.Grab(id)
		}
	}
}

// sendBogus checks that a patently wrong update is refused and changes nothing.
func sendBogus(t *rapid.T, r *room, m *member) {
	u := update{attachment: m.attachment, tag: r.authority.generation, seq: 1, z: "\x01"}
	held := slices.IndexFunc(r.authority.pieces, func(p piece) bool { return p.holder != 0 && p.holder != m.me })
	faults := []func(){
		func() { u.id = pieceCount },
		func() { u.at.x = 101 },
		func() { u.z = "\x01\x00" },
		func() { u.z = "123456789" },
		func() { u.seq = 0 },
		func() { u.tag++ },
	}
	if held >= 0 {
		faults = append(faults, func() { u.id = held })
	}
	faults[rapid.IntRange(0, len(faults)-1).Draw(t, "fault")]()
	pieces, histories := slices.Clone(r.authority.pieces), slices.Clone(r.authority.histories)
	if err := r.authority.Receive(r.now, m.me, u.encode()); err == nil {
		t.Fatalf("%+v was not refused", u)
	}
	if !reflect.DeepEqual(pieces, r.authority.pieces) || !reflect.DeepEqual(histories, r.authority.histories) {
		t.Fatalf("%+v changed the table", u)
	}
}

const stepsPerRun = 300

func TestInvariantsAndLiveness(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := observe(newRoom(t, rapid.IntRange(2, 8).Draw(t, "players")))
		for range stepsPerRun {
			m := o.members[rapid.IntRange(0, len(o.members)-1).Draw(t, "member")]
			switch step := rapid.IntRange(0, 11).Draw(t, "step"); {
			case step < 3:
				o.act(m, func() { play(t, m) })
			case step < 7:
				o.deliverUp(m)
			case step < 9:
				o.deliverDown(m)
			case step == 9:
				for o.deliverDown(m) {
					o.check()
				}
			case step == 10:
				o.now += 4 * time.Second
				o.serve(m, nil, func() { o.authority.Tick(o.now) })
			default:
				sendBogus(t, o.room, m)
			}
			o.check()
		}
		for slices.ContainsFunc(o.members, o.deliverUp) || slices.ContainsFunc(o.members, o.deliverDown) {
			continue
		}
		for _, v := range o.views {
			for id, history := range o.recorded {
				if v.displayed[id] != history[len(history)-1] {
					t.Fatalf("liveness: the last update of piece %d is not displayed", id)
				}
			}
		}
		o.agree()
	})
}

func TestLivenessAcrossLossesReloadsAndNewAdmins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRoom(t, rapid.IntRange(2, 8).Draw(t, "players"))
		for i := range stepsPerRun {
			seat := rapid.IntRange(0, len(r.members)-1).Draw(t, "member")
			m := r.members[seat]
			switch step := rapid.IntRange(0, 29).Draw(t, "step"); {
			case step < 8:
				play(t, m)
			case step < 16:
				r.up(m)
			case step < 24:
				r.down(m)
			case step == 24:
				r.agree()
			case step == 25:
				r.authority.Attach(m.me, rapid.Bool().Draw(t, "may move"))
			case step == 26:
				m.up, m.down = nil, nil
				r.authority.Attach(m.me, true)
			case step == 27:
				r.authority.Attach(r.join(seat).me, true)
			case step == 28:
				r.promote(m, uint64(i+2))
			default:
				r.now += 4 * time.Second
				r.authority.Tick(r.now)
			}
		}
		r.agree()
	})
}
