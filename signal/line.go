package signal

import (
	"net/netip"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// A client and its room may be on different nodes. So each knows the other only as a line or a
// place, and a link between nodes stands in for both.

// A line leads from a room to a client. Its methods don't block, and are safe from any goroutine.
type line interface {
	deliver(parcel)
	// end closes the client's socket, after sending the reason if there is one.
	end(reason *proto.Error)
}

// A place is a client's in a room. Its methods don't block.
type place interface {
	// handle returns a reason to end the connection, if the message gives one.
	handle(now time.Time, msg *proto.Message) *proto.Error
	disconnect(ending)
}

// ending is how a client's socket has ended.
type ending uint8

const (
	// cutOff says nothing of the client, which may live on. So ends every socket behind a lost link.
	cutOff ending = iota
	hungUp
	// expelled also costs the client its place.
	expelled
)

// applicant is a client that asks for a place. It crosses between nodes as JSON.
type applicant struct {
	// Code is the room's own, and empty for a new room or a quick match.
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

// parcel is an encoded message.
type parcel struct {
	kind parcelKind
	data []byte
}

// parcelKind says whether a parcel is binary, and what becomes of it if the client is slow to read.
type parcelKind uint8

const (
	textParcel parcelKind = iota
	signalParcel
	pictureParcel
	binaryParcel
	relayParcel
)

func (k parcelKind) isBinary() bool { return k >= binaryParcel }

func pack(m *proto.Message) parcel {
	data, isBinary := m.Append(nil)
	switch {
	case m.Relay != nil:
		return parcel{relayParcel, data}
	case m.Signal != nil, m.Chat != nil && m.Chat.Offer:
		return parcel{signalParcel, data}
	case m.Room != nil:
		return parcel{pictureParcel, data}
	case isBinary:
		return parcel{binaryParcel, data}
	}
	return parcel{textParcel, data}
}
