package table

import (
	"cmp"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
)

// faceDown is the kind of a piece that has not been drawn from the deck.
const faceDown = -1

// generation numbers the updates that an authority records, across all pieces.
type generation uint64

type point struct{ x, y int }

// piece is the whole state of one piece.
type piece struct {
	kind int
	// at is where the piece is, and rest where it last lay.
	at, rest point
	holder   proto.ID
	z        level
	// raised is the generation that set z. It orders pieces of equal level.
	raised generation
}

// deal returns the pieces as a table starts.
func deal(spec *netcode.Table) []piece {
	var pieces []piece
	add := func(kind int, at point) {
		pieces = append(pieces, piece{kind: kind, at: at, rest: at, z: firstLevel(len(pieces))})
	}
	for _, p := range spec.Layout {
		add(p.Kind, point{p.X, p.Y})
	}
	for range spec.Deck.Count {
		add(faceDown, deck(spec))
	}
	return pieces
}

// stacking returns the pieces' IDs, bottom first.
func stacking(pieces []piece) []int {
	ids := make([]int, len(pieces))
	for id := range ids {
		ids[id] = id
	}
	slices.SortStableFunc(ids, func(a, b int) int {
		return cmp.Or(cmp.Compare(pieces[a].z, pieces[b].z), cmp.Compare(pieces[a].raised, pieces[b].raised))
	})
	return ids
}

func deck(spec *netcode.Table) point { return point{spec.Deck.X, spec.Deck.Y} }

// radius returns the size of a kind. A face-down piece might be any in the deck.
func radius(spec *netcode.Table, kind int) int {
	if kind != faceDown {
		return spec.Kinds[kind].Radius
	}
	largest := 0
	for _, kind := range spec.Deck.Kinds {
		largest = max(largest, spec.Kinds[kind].Radius)
	}
	return largest
}

func (p point) within(distance int, of point) bool {
	dx, dy := int64(p.x-of.x), int64(p.y-of.y)
	return dx*dx+dy*dy < int64(distance)*int64(distance)
}

// reserved returns the zone that a piece would touch if it lay at a point.
func reserved(spec *netcode.Table, kind int, at point) (zone int, ok bool) {
	if kind == faceDown && at == deck(spec) {
		return 0, false
	}
	zone = slices.IndexFunc(spec.Reserved, func(z netcode.Zone) bool {
		return at.within(z.Radius+radius(spec, kind), point{z.X, z.Y})
	})
	return zone, zone >= 0
}
