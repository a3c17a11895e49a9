package table

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// A message is a run of unsigned varints, the first of which is its type. A
// level is its length and then its digits. A piece is its kind plus one, x, y,
// x and y at rest, holder, level and the level's generation.
const (
	// From a client: attachment, tag, sequence number, piece ID, held, loose, x, y, level.
	updateMessage = iota
	// From the authority: attachment, generation, may move, every piece.
	pictureMessage
	// From the authority: generation, piece ID, author, acknowledged sequence
	// number, cause, zone, the piece.
	changeMessage
)

var errMalformed = errors.New("table: a message is malformed, or is for another table")

// update is a client's new state for one piece.
type update struct {
	attachment uint32
	tag        generation
	seq        uint64
	id         int
	// A loose update may be recorded although its author had not seen the piece
	// turn face up.
	held, loose bool
	at          point
	z           level
}

// picture is the whole table. It begins an attachment.
type picture struct {
	attachment uint32
	generation generation
	mayMove    bool
	pieces     []piece
}

// cause is why a piece changed.
type cause int

const (
	moved        cause = iota // by its author's update
	inapplicable              // it went back, since its author left it on a zone
	abandoned                 // it went back, since its author was not moving it
)

// change is a recorded update.
type change struct {
	generation generation
	id         int
	author     proto.ID
	// ack is set only in the author's copy of a move.
	ack   uint64
	cause cause
	zone  int
	piece piece
}

type writer []byte

func (w writer) numbers(values ...uint64) writer {
	for _, v := range values {
		w = binary.AppendUvarint(w, v)
	}
	return w
}

func (w writer) flag(set bool) writer {
	if set {
		return append(w, 1)
	}
	return append(w, 0)
}

func (w writer) point(p point) writer { return w.numbers(uint64(p.x), uint64(p.y)) }
func (w writer) level(l level) writer { return append(w.numbers(uint64(len(l))), l...) }

func (w writer) piece(p piece) writer {
	w = w.numbers(uint64(p.kind + 1)).point(p.at).point(p.rest)
	return w.numbers(uint64(p.holder)).level(p.z).numbers(uint64(p.raised))
}

func (u update) encode() []byte {
	w := writer{updateMessage}.numbers(uint64(u.attachment), uint64(u.tag), u.seq, uint64(u.id))
	return w.flag(u.held).flag(u.loose).point(u.at).level(u.z)
}

func (p picture) encode() []byte {
	w := writer{pictureMessage}.numbers(uint64(p.attachment), uint64(p.generation)).flag(p.mayMove)
	for _, piece := range p.pieces {
		w = w.piece(piece)
	}
	return w
}

func (c change) encode() []byte {
	return writer{changeMessage}.
		numbers(uint64(c.generation), uint64(c.id), uint64(c.author), c.ack, uint64(c.cause), uint64(c.zone)).
		piece(c.piece)
}

// reader decodes a message, and checks it against the table that it is for.
type reader struct {
	wire.Reader
	spec *netcode.Table
}

func newReader(spec *netcode.Table, data []byte) *reader { return &reader{wire.NewReader(data), spec} }

func (r *reader) require(sound bool) {
	if !sound {
		r.Fail()
	}
}

func (r *reader) below(n int) int        { return r.Count(n - 1) }
func (r *reader) flag() bool             { return r.Count(1) == 1 }
func (r *reader) uint32() uint32         { return uint32(r.Uvarint(math.MaxUint32)) }
func (r *reader) seq() uint64            { return r.Uvarint(math.MaxInt64) }
func (r *reader) generation() generation { return generation(r.Uvarint(math.MaxInt64)) }
func (r *reader) pieces() int            { return len(r.spec.Layout) + r.spec.Deck.Count }
func (r *reader) point() point           { return point{r.Count(r.spec.Width), r.Count(r.spec.Height)} }

func (r *reader) level() level {
	l := level(r.Blob())
	r.require(l.valid())
	return l
}

func (r *reader) piece(id int) piece {
	p := piece{
		kind: r.Count(len(r.spec.Kinds)) - 1, at: r.point(), rest: r.point(),
		holder: proto.ID(r.uint32()), z: r.level(), raised: r.generation(),
	}
	// Only the deck has face-down pieces.
	r.require(p.kind != faceDown || id >= len(r.spec.Layout))
	return p
}

func (r *reader) update() update {
	u := update{
		attachment: r.uint32(), tag: r.generation(), seq: r.seq(), id: r.below(r.pieces()),
		held: r.flag(), loose: r.flag(), at: r.point(), z: r.level(),
	}
	r.require(u.seq != 0)
	return u
}

func (r *reader) picture() picture {
	p := picture{attachment: r.uint32(), generation: r.generation(), mayMove: r.flag()}
	for id := range r.pieces() {
		p.pieces = append(p.pieces, r.piece(id))
	}
	return p
}

func (r *reader) change() change {
	c := change{
		generation: r.generation(), id: r.below(r.pieces()), author: proto.ID(r.uint32()),
		ack: r.seq(), cause: cause(r.Count(int(abandoned))),
	}
	zones := 1
	if c.cause == inapplicable {
		zones = len(r.spec.Reserved)
	}
	c.zone, c.piece = r.below(zones), r.piece(c.id)
	return c
}
