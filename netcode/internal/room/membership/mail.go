package membership

import (
	"encoding/json"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
)

// Incoming is a message that has arrived.
type Incoming struct {
	message.Message
	From *roster.Peer
	// Slot is the sender's in this member's term, or -1.
	Slot int
}

// Decode passes a message's body to its handler.
func Decode[T any](in Incoming, handle func(Incoming, *T) error) error {
	body := new(T)
	if json.Unmarshal(in.Body, body) != nil {
		return fmt.Errorf("it sent a malformed %s message", in.Kind)
	}
	return handle(in, body)
}

// Admit reports whether a message's sender has the role that its kind needs.
func (s *Standing) Admit(from *roster.Peer, m message.Message) (Incoming, bool) {
	in := Incoming{Message: m, From: from, Slot: -1}
	if s.term != nil {
		in.Slot = s.term.SlotOf(from.Peer)
	}
	sameMatchTerm := s.role == Player && s.term.InMatch() && s.FromFellowPlayer(in)
	switch m.Kind.Sender() {
	case message.FromPlayer:
		return in, sameMatchTerm
	case message.FromAdmin:
		return in, sameMatchTerm && from.ID == s.term.Admin
	case message.ToAdmin:
		return in, sameMatchTerm && s.IsAdmin()
	default:
		return in, true
	}
}

// FromFellowPlayer reports whether a message is from a player of this term, and was sent in it.
func (s *Standing) FromFellowPlayer(in Incoming) bool {
	return in.Slot >= 0 && in.Stamp == s.term.Stamp
}

// Send sends a message of the current term.
func (s *Standing) Send(to *roster.Peer, k message.Kind, body any, blob []byte) {
	s.roster.Post(to, message.Encode(k, s.stamp(), body, blob))
}

// Broadcast sends a message to every player, this member included.
func (s *Standing) Broadcast(k message.Kind, body any) {
	encoded := message.Encode(k, s.term.Stamp, body, nil)
	for _, p := range s.Players {
		s.roster.Post(p, encoded)
	}
}
