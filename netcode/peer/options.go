package peer

import "context"

// Options say who joins, and how. The zero value is a new guest.
type Options struct {
	// Name is a guest's name. The server picks one if it is empty.
	Name string
	// Secret is the server's, if it has one.
	Secret string
	// AccountToken, from [Login] or [Register], joins as that account. A JWT from a site joins as its
	// member, in any room that it names. It need be valid only as the peer joins.
	AccountToken string
	// ResumeToken, from an earlier [Peer.ResumeToken], takes back that member's
	// place in the room.
	ResumeToken string
	// Device, if set, should be the same random text for every join from one browser or
	// machine. A kick then keeps that out of the room, as it does an account.
	Device string

	// Quick, with a link that names no room, prefers a stranger's room that was
	// opened the same way, and has too few people for the game, to a new one.
	Quick bool
	// Patient, with Quick, waits for a stranger of a near rating and a short round trip, and asks less as time passes.
	// The program must then send [ui.QuickMatch], and heed [ui.View.Requeue].
	Patient bool
	// Spectate joins without taking a seat.
	Spectate bool
	// NoChat turns chat off for this member.
	NoChat bool

	// Direct allows a direct link to a stranger, from a quick match or the list of rooms, who
	// allows it too. Each then learns the other's address. Friends by invite always do.
	Direct bool
	// RelayOnly sends everything through the server, by TURN or by its
	// WebSocket, so that other members never learn this machine's address.
	RelayOnly bool
	// NoWebRTC sends everything through the server's WebSocket.
	NoWebRTC bool

	// Results, if set, keeps what the server has yet to hear of this player's matches. Without
	// it, a result is lost if every player's program ends while the server is away. A report has a
	// few kilobytes, with the players' names but no secret. A peer delivers all that it finds.
	Results Store
	// Progress, if set, keeps a guest's progress, and an account's until the server has it.
	Progress Store

	// Continue, from [Peer.Save], has the new room's lobby continue that match.
	Continue []byte
	// Think, if set, passes a question to [netcode.Think] somewhere else, and returns what that
	// does. The default is a goroutine, which in a browser holds up all others.
	Think func(ctx context.Context, question []byte) (answer []byte, err error)
}

// Store keeps small records, for one server and one purpose. Several programs may share it.
// Its methods should be quick, and must not call the peer's.
type Store interface {
	// Load returns all that is kept.
	Load() [][]byte
	// Store replaces what is kept under a name, or with nil forgets it. A name is fit for a file.
	Store(name string, data []byte) error
}
