// Package evidence is what players keep so that any one of them can prove a match: each machine's signed
// word for its own input.
package evidence

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"hash"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

const digestBytes = 16

// Interval returns the frames from one voucher to the next. That is about a second.
func Interval(tickRate int) wire.Frame {
	return wire.Frame(max(1, tickRate/rollback.CheckpointFrames) * rollback.CheckpointFrames)
}

// Voucher is a machine's word for its input, from the start of a term.
type Voucher struct {
	Stint
	To wire.Frame `json:"to"`
	// Inputs is the Digest of a Chain of those frames.
	Inputs    []byte `json:"inputs"`
	State     *State `json:"state,omitempty"`
	Signature []byte `json:"signature"`
}

// Stint is one machine's play in one term.
type Stint struct {
	By    proto.ID    `json:"by"`
	Term  proto.Stamp `json:"term"`
	Slots uint8       `json:"slots"`
	From  wire.Frame  `json:"from"`
}

// State adds that all the rows up to a frame lead to a world. A machine says so once any world has been
// repaired, if its own has come of simulating alone.
type State struct {
	Frame wire.Frame `json:"frame"`
	// Rows is the Digest of a Chain of every slot.
	Rows []byte `json:"rows"`
	Sum  uint64 `json:"sum,string"`
}

// Match stands for a match's game and setup, in all that is signed about it.
type Match [sha256.Size]byte

// MatchOf returns that of a replay.
func MatchOf(h replay.Header) Match {
	text, _ := json.Marshal(h) // It is plain data.
	return sha256.Sum256(text)
}

func (m Match) signed(v Voucher) []byte {
	v.Signature = nil
	text, _ := json.Marshal(v) // It is plain data.
	return append(append([]byte("hindsight voucher "), m[:]...), text...)
}

// Sign signs a voucher.
func (m Match) Sign(v *Voucher, key ed25519.PrivateKey) {
	v.Signature = ed25519.Sign(key, m.signed(*v))
}

// IsSigned reports whether a voucher is by a public key.
func (m Match) IsSigned(v Voucher, key []byte) bool {
	return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, m.signed(v), v.Signature)
}

// Append appends a voucher for one who knows its Stint.
//
//	to         uvarint
//	inputs     16 bytes
//	signature  64 bytes
//	state      a uvarint frame, or 0 for none; then 16 bytes of rows, and an 8-byte sum
func (v *Voucher) Append(buf []byte) []byte {
	buf = append(append(wire.AppendCount(buf, v.To), v.Inputs...), v.Signature...)
	if v.State == nil {
		return append(buf, 0)
	}
	return binary.LittleEndian.AppendUint64(append(wire.AppendCount(buf, v.State.Frame), v.State.Rows...), v.State.Sum)
}

// Take takes what Append wrote, and copies it.
func Take(r *wire.Reader) (v Voucher) {
	own := func(n int) []byte { return append([]byte(nil), r.Bytes(n)...) }
	v.To, v.Inputs, v.Signature = r.Frame(), own(digestBytes), own(ed25519.SignatureSize)
	if frame := r.Frame(); frame > 0 {
		v.State = &State{frame, own(digestBytes), r.Uint64()}
	}
	return v
}

// Chain is a running SHA-256 of some slots' part in consecutive rows.
type Chain struct {
	slots   uint8
	hash    hash.Hash
	scratch []byte
}

// AllSlots makes a chain of whole rows.
const AllSlots = 0xFF

// NewChain returns an empty one.
func NewChain(slots uint8) *Chain { return &Chain{slots: slots, hash: sha256.New()} }

// Add takes the next row.
func (c *Chain) Add(m *rollback.Machine, row rollback.Row) {
	c.scratch = m.AppendPart(c.scratch[:0], row, c.slots)
	c.hash.Write(c.scratch)
}

// Digest stands for all that have been added. It is valid until the chain is next used.
func (c *Chain) Digest() []byte {
	c.scratch = c.hash.Sum(c.scratch[:0])
	return c.scratch[:digestBytes]
}
