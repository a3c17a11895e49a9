package rooms

import (
	"net/netip"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// A client and its room may be on different nodes. So each knows the other only as a line or a
// place, and a link between nodes stands in for both.

// A Line leads from a room to a client. Its methods don't block, and are safe from any goroutine.
type Line interface {
	Deliver(Parcel)
	// End closes the client's socket, after sending the reason if there is one.
	End(reason *proto.Error)
}

// A Place is a client's in a room. Its methods don't block.
type Place interface {
	// Handle returns a reason to end the connection, if the message gives one.
	Handle(now time.Time, msg *proto.Message) *proto.Error
	Disconnect(Ending)
}

// Ending is how a client's socket has ended.
type Ending uint8

// The endings.
const (
	// CutOff says nothing of the client, which may live on. So ends every socket behind a lost link.
	CutOff Ending = iota
	HungUp
	// Expelled also costs the client its place.
	Expelled
)

// Applicant is a client that asks for a place. It crosses between nodes as JSON.
type Applicant struct {
	// Code is the room's own, and empty for a new room or a quick match. A site's room is made if there is none.
	Code string
	Join proto.Join
	User hub.User
	// Subject is what a ban would be on, and Host the name at which it reached the server.
	Subject, Host string
	Address       netip.Addr
	// Guessing is set if too many wrong codes have come from that address.
	Guessing bool
	// OnlyFind keeps a quick match from opening a room.
	OnlyFind bool
}

// Parcel is an encoded message.
type Parcel struct {
	Kind ParcelKind
	Data []byte
}

// ParcelKind says whether a parcel is binary, and what becomes of it if the client is slow to read.
type ParcelKind uint8

// The kinds.
const (
	TextParcel ParcelKind = iota
	SignalParcel
	PictureParcel
	BinaryParcel
	RelayParcel
)

// IsBinary reports whether it is not text.
func (k ParcelKind) IsBinary() bool { return k >= BinaryParcel }

// Pack encodes a message.
func Pack(m *proto.Message) Parcel {
	data, isBinary := m.Append(nil)
	switch {
	case m.Relay != nil:
		return Parcel{RelayParcel, data}
	case m.Signal != nil, m.Chat != nil && m.Chat.Offer:
		return Parcel{SignalParcel, data}
	case m.Room != nil:
		return Parcel{PictureParcel, data}
	case isBinary:
		return Parcel{BinaryParcel, data}
	}
	return Parcel{TextParcel, data}
}
