package table

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func pair(t *testing.T) (r *room, a, b *member) {
	r = newRoom(t, 2)
	return r, r.members[0], r.members[1]
}

func TestMoveShowsAtOnceAndSettlesOnRelease(t *testing.T) {
	r, a, b := pair(t)
	r.must(b.Grab(rock))
	r.must(b.Drag(-5, 400))
	expect(t, "top piece", b.Pieces()[pieceCount-1], ui.Piece{ID: rock, X: 0, Y: 100, Holder: 2})
	r.agree()
	layout, by := r.authority.Layout()
	expect(t, "layout during the drag", layout, testTable().Layout)
	expect(t, "changer", by, 0)
	if err := a.Grab(rock); err == nil {
		t.Error("grabbed a piece from another's hand")
	}
	r.must(b.Release(30, 5))
	r.agree()
	_, by = r.authority.Layout()
	expect(t, "changer", by, 2)
	expect(t, "piece", a.piece(rock), ui.Piece{ID: rock, X: 30, Y: 5})
}

func TestLosingARaceEndsTheDrag(t *testing.T) {
	r, a, b := pair(t)
	r.must(a.Grab(rock))
	r.must(b.Grab(rock))
	r.must(b.Drag(80, 5))
	r.agree()
	expect(t, "loser's notices", b.notices, []Notice{lostTo(1)})
	expect(t, "winner's notices", a.notices, nil)
	if err := b.Drag(1, 1); !errors.Is(err, ErrEmptyHanded) {
		t.Errorf("a drag after losing gave %v", err)
	}
}

func TestEqualLevelsAreOrderedByGeneration(t *testing.T) {
	r, a, b := pair(t)
	r.must(a.Grab(gem))
	r.must(b.Grab(rock))
	r.agree()
	expect(t, "levels", a.show(gem).z, a.show(rock).z)
	expect(t, "top piece", a.Pieces()[pieceCount-1].ID, rock)
}

func TestInapplicableUpdateIsCorrectedWithTheReason(t *testing.T) {
	for _, id := range []int{rock, card} {
		r, a, b := pair(t)
		before := a.piece(id)
		r.move(a, id, 50, 74)
		r.agree()
		expect(t, "piece", a.piece(id), before)
		expect(t, "notices", a.notices, []Notice{{Text: "A piece can't go on a spawn point."}})
		expect(t, "bystander's notices", b.notices, nil)
	}
}

func TestDeckRevealsOnlyOnRelease(t *testing.T) {
	r, a, b := pair(t)
	r.must(a.Grab(card))
	r.must(a.Drag(80, 20))
	r.agree()
	expect(t, "kind in hand", a.piece(card).Kind, faceDown)
	r.must(a.Release(88, 91))
	r.agree()
	expect(t, "piece put back", b.piece(card), ui.Piece{ID: card, Kind: faceDown, X: 90, Y: 90})
	r.move(a, card, 80, 20)
	r.agree()
	if kind := b.piece(card).Kind; !slices.Contains(testTable().Deck.Kinds, kind) {
		t.Errorf("drew kind %d", kind)
	}
}

func TestRegrabBeforeTheRevealArrives(t *testing.T) {
	r, a, _ := pair(t)
	r.move(a, card, 80, 20)
	r.must(a.Grab(card))
	r.must(a.Drag(70, 10))
	r.agree()
	if p := a.piece(card); p.Kind == faceDown || p.Holder != 1 || p.X != 70 {
		t.Errorf("after the regrab the piece is %+v", p)
	}
	expect(t, "notices", a.notices, nil)
}

func TestOnlyALooseUpdateMayMissTheReveal(t *testing.T) {
	r, a, _ := pair(t)
	r.move(a, card, 80, 20)
	a.propose(update{id: card, held: true, at: point{80, 20}, z: a.top()})
	r.settle()
	expect(t, "held", r.authority.Held(), false)
}

func TestRegrabLosesToAnotherPlayer(t *testing.T) {
	r, a, b := pair(t)
	r.move(a, card, 80, 20)
	for r.up(a) || r.down(b) {
		continue
	}
	r.move(b, card, 10, 90)
	for r.up(b) {
		continue
	}
	r.must(a.Grab(card))
	r.agree()
	expect(t, "notices", a.notices, []Notice{lostTo(2)})
	expect(t, "x", a.piece(card).X, 10)
}

func TestPieceHeldStillGoesBack(t *testing.T) {
	r, a, _ := pair(t)
	r.must(a.Grab(rock))
	r.settle()
	r.now = 9 * time.Second
	r.must(a.Drag(50, 50))
	r.settle()
	r.authority.Tick(r.now + HoldLimit - 1)
	expect(t, "held just before the limit", r.authority.Held(), true)
	r.authority.Tick(r.now + HoldLimit)
	r.agree()
	expect(t, "piece", a.piece(rock), ui.Piece{ID: rock, X: 10, Y: 10})
	expect(t, "notices", len(a.notices), 1)
}

func TestLeaversPieceGoesBack(t *testing.T) {
	r, a, b := pair(t)
	r.must(b.Grab(rock))
	r.must(b.Drag(50, 50))
	r.settle()
	r.authority.Detach(b.me)
	r.settle()
	expect(t, "piece", a.piece(rock), ui.Piece{ID: rock, X: 10, Y: 10})
}

func TestReloadLetsGo(t *testing.T) {
	r, a, b := pair(t)
	r.must(b.Grab(rock))
	r.must(b.Drag(50, 50))
	r.settle()
	r.authority.Attach(r.join(1).me, true)
	r.agree()
	expect(t, "piece", a.piece(rock), ui.Piece{ID: rock, X: 10, Y: 10})
}

func TestMovesSurviveAFreshStart(t *testing.T) {
	for name, restart := range map[string]func(*room){
		"attached again": func(r *room) { r.authority.Attach(1, true) },
		"messages lost":  func(r *room) { r.members[0].up = nil; r.authority.Attach(1, true) },
		"new admin":      func(r *room) { r.promote(r.members[1], 2) },
	} {
		t.Run(name, func(t *testing.T) {
			r, a, b := pair(t)
			r.move(b, card, 80, 20)
			r.settle()
			drawn := b.piece(card)
			r.move(a, gem, 5, 80)
			r.must(a.Grab(rock))
			r.must(a.Drag(50, 50))
			restart(r)
			r.agree()
			expect(t, "drawn piece", b.piece(card), drawn)
			expect(t, "released piece", b.piece(gem), ui.Piece{ID: gem, Kind: 1, X: 5, Y: 80})
			expect(t, "dragged piece", b.piece(rock), ui.Piece{ID: rock, X: 50, Y: 50, Holder: 1})
			expect(t, "notices", a.notices, nil)
		})
	}
}

func TestSpectatorOnlyListens(t *testing.T) {
	r, a, b := pair(t)
	r.must(b.Grab(gem))
	r.settle()
	r.authority.Attach(b.me, false)
	r.move(a, rock, 5, 80)
	r.agree()
	expect(t, "held", r.authority.Held(), false)
	if err := b.Grab(gem); err == nil {
		t.Error("a spectator grabbed a piece")
	}
	b.propose(update{id: gem, z: b.top()})
	if err := r.authority.Receive(0, b.me, b.up[0]); err == nil {
		t.Error("the authority took a spectator's update")
	}
}

// The admin's own client is wired straight to the authority, so this also shows
// that both bear being re-entered.
func TestLevelsStayShortAllEvening(t *testing.T) {
	var authority *Authority
	client := NewClient(testTable(), 1, func(data []byte) {
		if err := authority.Receive(0, 1, data); err != nil {
			t.Fatal(err)
		}
	})
	authority = NewAuthority(client, 1, func(_ proto.ID, data []byte) {
		if notices, err := client.Receive(data); err != nil || notices != nil {
			t.Fatal(notices, err)
		}
	})
	authority.Attach(1, true)
	for i := range 20_000 {
		id := i % pieceCount
		if err := client.Grab(id); err != nil {
			t.Fatal(err)
		}
		if top := client.Pieces()[pieceCount-1]; top.ID != id || top.Holder != 1 || len(client.top()) > tidyDigits {
			t.Fatalf("after grab %d the top piece is %+v, at level %x", i, top, client.top())
		}
	}
}

func TestLevelsStayBoundedWithNoWordFromTheAuthority(t *testing.T) {
	r, a, _ := pair(t)
	for i := range 300 * maxDigits {
		r.must(a.Grab(i % 2))
		expect(t, "top piece", a.Pieces()[pieceCount-1].ID, i%2)
	}
	expect(t, "digits", len(a.top()), maxDigits)
	r.agree()
}
