// Package message defines the reliable messages between the members of a room: their
// kinds, their bodies, who may send each, and their encoding. docs/protocol.md describes
// the same, and a test holds the two together.
package message

import (
	"encoding/json"
	"fmt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Version changes whenever members of two builds could not play together.
const Version = 3

// Kind is the first byte of a message.
type Kind byte

// The kinds.
const (
	Tell Kind = iota
	Propose
	Promise
	Install
	Bye
	Hello
	Welcome
	Dismissed
	Snapshot
	Feed
	Chat
	Table
	Board
	Lobby
	Ending
	Request
	Wish
	Recheck
	Vote
	Donate
	State
	Loaded
	Finding
	Shared
	DeepCheck
	Answer
	Party
	Resign
	Statement
	Parcel
	Voucher
	// Kinds counts them.
	Kinds
)

// Topic names the part of a room that a message is for.
type Topic uint8

// The topics.
const (
	ForMembership Topic = iota
	ForAudience
	ForFollower
	ForChat
	ForLobby
	ForMatch
	ForWitness
)

// Sender says whose message of a kind is listened to. Any other is ignored: it is
// stale, or its sender is acting a part that is not theirs.
type Sender uint8

// The senders. All but the first need both ends to play in the same term of a match.
const (
	// FromAnyone leaves it to the part that takes the message.
	FromAnyone Sender = iota
	FromPlayer
	FromAdmin
	ToAdmin
)

var kinds = [Kinds]struct {
	name   string
	topic  Topic
	sender Sender
	lane   link.Lane
}{
	Tell:      {"tell", ForMembership, FromAnyone, link.Control},
	Propose:   {"propose", ForMembership, FromAnyone, link.Control},
	Promise:   {"promise", ForMembership, FromAnyone, link.Control},
	Install:   {"install", ForMembership, FromAnyone, link.Control},
	Bye:       {"bye", ForMembership, FromAnyone, link.Control},
	Hello:     {"hello", ForAudience, FromAnyone, link.Control},
	Welcome:   {"welcome", ForFollower, FromAnyone, link.Control},
	Dismissed: {"dismissed", ForFollower, FromAnyone, link.Control},
	Snapshot:  {"snapshot", ForFollower, FromAnyone, link.Bulk},
	Feed:      {"feed", ForFollower, FromAnyone, link.Bulk},
	Chat:      {"chat", ForChat, FromAnyone, link.Control},
	Table:     {"table", ForLobby, FromAnyone, link.Control},
	Board:     {"board", ForLobby, FromAnyone, link.Control},
	Lobby:     {"lobby", ForLobby, FromAnyone, link.Control},
	Ending:    {"ending", ForMatch, FromPlayer, link.Control},
	Request:   {"request", ForMatch, FromAnyone, link.Control},
	Wish:      {"wish", ForMatch, FromAnyone, link.Control},
	Recheck:   {"recheck", ForMatch, FromAdmin, link.Control},
	Vote:      {"vote", ForMatch, ToAdmin, link.Control},
	Donate:    {"donate", ForMatch, FromAdmin, link.Control},
	State:     {"state", ForMatch, FromPlayer, link.Bulk},
	Loaded:    {"loaded", ForMatch, ToAdmin, link.Control},
	Finding:   {"finding", ForMatch, FromPlayer, link.Control},
	Shared:    {"shared", ForMatch, FromAdmin, link.Bulk},
	DeepCheck: {"deep check", ForMatch, FromAdmin, link.Control},
	Answer:    {"answer", ForMatch, ToAdmin, link.Control},
	Party:     {"party", ForLobby, FromAnyone, link.Control},
	Resign:    {"resign", ForMembership, FromAnyone, link.Control},
	Statement: {"statement", ForWitness, FromAnyone, link.Control},
	Parcel:    {"parcel", ForMatch, FromAnyone, link.Bulk},
	Voucher:   {"voucher", ForMatch, FromAnyone, link.Control},
}

func (k Kind) String() string  { return kinds[k].name }
func (k Kind) Topic() Topic    { return kinds[k].topic }
func (k Kind) Sender() Sender  { return kinds[k].sender }
func (k Kind) Lane() link.Lane { return kinds[k].lane }

// Message is a reliable message, with its body still encoded.
//
//	kind   byte
//	stamp  three uvarints: the sender's term, or the ballot that it answers
//	body   a uvarint length, and JSON
//	blob   the rest: rows, a world, or a message of the table
type Message struct {
	Kind       Kind
	Stamp      proto.Stamp
	Body, Blob []byte
}

// Encode returns a message's bytes.
func Encode(k Kind, stamp proto.Stamp, body any, blob []byte) []byte {
	return append(wire.AppendBlob(term.AppendStamp([]byte{byte(k)}, stamp), JSON(body)), blob...)
}

// Parse reads what Encode wrote. The result points into data.
func Parse(data []byte) (Message, error) {
	r := wire.NewReader(data)
	m := Message{Kind: Kind(r.Byte()), Stamp: term.TakeStamp(&r), Body: r.Blob(), Blob: r.Rest()}
	switch {
	case r.Err() != nil:
		return Message{}, fmt.Errorf("it sent %w", r.Err())
	case m.Kind >= Kinds:
		return Message{}, fmt.Errorf("it sent a message of unknown kind %d", byte(m.Kind))
	}
	return m, nil
}

// JSON encodes plain data, which can't fail.
func JSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// The first byte of a datagram says what it carries.
const (
	InputDatagram byte = iota
	PointerDatagram
	// VouchedDatagram is an evidence.Voucher, and then an input packet.
	VouchedDatagram
)
