package room

import (
	"encoding/json"
	"fmt"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// A reliable message is:
//
//	kind   byte
//	stamp  three uvarints: the sender's term, or the ballot that it answers
//	body   a uvarint length, and JSON
//	blob   the rest: rows, a world, or a message of the table
type kind byte

const (
	kindTell kind = iota
	kindPropose
	kindPromise
	kindInstall
	kindBye
	kindHello
	kindWelcome
	kindDismissed
	kindSnapshot
	kindFeed
	kindChat
	kindTable
	kindBoard
	kindLobby
	kindEnding
	kindRequest
	kindRecheck
	kindVote
	kindDonate
	kindState
	kindLoaded
	kindFinding
	kindShared
	kindDeepCheck
	kindAnswer
)

// sender says whose message of a kind is listened to. Any other is ignored: it
// is stale, or its sender is acting a part that is not theirs.
type sender uint8

const (
	// fromAnyone leaves it to the handler.
	fromAnyone sender = iota
	// The rest need this member to be in office in the term of the message.
	fromPlayer
	fromAdmin
	toAdmin
)

type handler func(c *core, in incoming) error

func (k kind) rule() (sender, handler) {
	switch k {
	case kindTell:
		return fromAnyone, decoded((*core).onTell)
	case kindPropose:
		return fromAnyone, decoded((*core).onPropose)
	case kindPromise:
		return fromAnyone, decoded((*core).onPromise)
	case kindInstall:
		return fromAnyone, decoded((*core).onInstall)
	case kindBye:
		return fromAnyone, decoded((*core).onBye)
	case kindHello:
		return fromAnyone, (*core).onHello
	case kindWelcome:
		return fromAnyone, decoded((*core).onWelcome)
	case kindDismissed:
		return fromAnyone, (*core).onDismissed
	case kindSnapshot:
		return fromAnyone, (*core).onSnapshot
	case kindFeed:
		return fromAnyone, decoded((*core).onFeed)
	case kindChat:
		return fromAnyone, decoded((*core).onChat)
	case kindTable:
		return fromAnyone, decoded((*core).onTable)
	case kindBoard:
		return fromAnyone, decoded((*core).onBoard)
	case kindLobby:
		return fromAnyone, decoded((*core).onLobby)
	case kindEnding:
		return fromPlayer, inMatch(decoded((*core).onEnding))
	case kindRequest:
		return fromAnyone, decoded((*core).onRequest)
	case kindRecheck:
		return fromAdmin, inMatch(decoded((*core).onRecheck))
	case kindVote:
		return toAdmin, inMatch(decoded((*core).onVote))
	case kindDonate:
		return fromAdmin, inMatch(decoded((*core).onDonate))
	case kindState:
		return fromPlayer, inMatch(decoded((*core).onState))
	case kindLoaded:
		return toAdmin, inMatch(decoded((*core).onLoaded))
	case kindFinding:
		return fromPlayer, inMatch(decoded((*core).onFinding))
	case kindShared:
		return fromAdmin, inMatch((*core).onShared)
	case kindDeepCheck:
		return fromAdmin, inMatch(decoded((*core).onDeepCheck))
	case kindAnswer:
		return toAdmin, inMatch(decoded((*core).onAnswer))
	}
	return fromAnyone, func(*core, incoming) error { return fmt.Errorf("it sent a message of unknown kind %d", k) }
}

func (k kind) lane() link.Lane {
	if k == kindSnapshot || k == kindFeed || k == kindState || k == kindShared {
		return link.Bulk
	}
	return link.Control
}

// incoming is a message that has arrived.
type incoming struct {
	from *peer
	// slot is the sender's in this member's term, or -1.
	slot       int
	stamp      proto.Stamp
	body, blob []byte
}

func decoded[T any](handle func(*core, incoming, *T) error) handler {
	return func(c *core, in incoming) error {
		body := new(T)
		if json.Unmarshal(in.body, body) != nil {
			return fmt.Errorf("it sent a malformed %T", *body)
		}
		return handle(c, in, body)
	}
}

func inMatch(handle handler) handler {
	return func(c *core, in incoming) error {
		if c.term.Match == nil {
			return nil
		}
		return handle(c, in)
	}
}

func encodeMessage(k kind, stamp proto.Stamp, body any, blob []byte) []byte {
	return append(wire.AppendBlob(appendStamp([]byte{byte(k)}, stamp), toJSON(body)), blob...)
}

func toJSON(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // Only this package's plain structs come here.
	}
	return data
}

// send sends a message of the current term.
func (c *core) send(to *peer, k kind, body any, blob []byte) {
	var stamp proto.Stamp
	if c.term != nil {
		stamp = c.term.Stamp
	}
	c.post(to, encodeMessage(k, stamp, body, blob))
}

func (c *core) sendToSlot(slot int, k kind, body any) {
	c.send(c.peer(c.term.Seats[slot].Peer), k, body, nil)
}

func (c *core) post(to *peer, message []byte) {
	if to == c.self {
		c.toSelf = append(c.toSelf, message)
	} else {
		to.link.Send(kind(message[0]).lane(), message)
	}
}

// broadcast sends a message to every player, this member included.
func (c *core) broadcast(k kind, body any) {
	message := encodeMessage(k, c.term.Stamp, body, nil)
	for _, p := range c.players {
		c.post(p, message)
	}
}

func (c *core) deliverToSelf() (delivered bool) {
	for len(c.toSelf) > 0 {
		message := c.toSelf[0]
		c.toSelf, delivered = c.toSelf[1:], true
		if err := c.dispatch(c.self, message); err != nil {
			c.fail("room-fault", fmt.Sprintf("The room could not go on: %v. Reload to join again.", err))
		}
	}
	return delivered
}

func (c *core) dispatch(from *peer, message []byte) error {
	r := wire.NewReader(message)
	who, handle := kind(r.Byte()).rule()
	in := incoming{from: from, slot: -1, stamp: takeStamp(&r), body: r.Blob(), blob: r.Rest()}
	if r.Err() != nil {
		return fmt.Errorf("it sent %w", r.Err())
	}
	if c.term != nil {
		in.slot = c.term.slotOf(from.Peer)
	}
	if who != fromAnyone && (!c.inOffice() || in.stamp != c.term.Stamp || in.slot < 0) ||
		who == fromAdmin && from.ID != c.term.Admin || who == toAdmin && !c.isAdmin() {
		return nil
	}
	return handle(c, in)
}

// The first byte of a datagram says what it carries.
const (
	datagramInput byte = iota
	datagramPointer
)

// receiver is the link.Handler of a core.
type receiver struct{ *core }

func (c receiver) Message(from *link.Link, message []byte) error {
	if !c.active() {
		return nil
	}
	err := c.dispatch(c.peer(from.Peer), message)
	if err != nil {
		c.notify("The link to %s was closed: %v.", c.nameOf(from.Peer.ID), err)
	}
	c.react()
	return err
}

func (c receiver) Datagram(from *link.Link, data []byte) error {
	switch {
	case len(data) == 0:
	case data[0] == datagramInput:
		return c.onInput(from.Peer, data[1:])
	case data[0] == datagramPointer:
		return c.onPointer(c.peer(from.Peer), data[1:])
	}
	return wire.ErrMalformed
}

// open makes the member ready to talk, once it has an ID.
func (c *core) open() {
	c.mesh = link.NewMesh(c.self.Peer, c.secret, c.network, receiver{c})
	c.openTable()
}
