package peer

// Options say who joins, and how. The zero value is a new guest.
type Options struct {
	// Name is a guest's name. The server picks one if it is empty.
	Name string
	// Secret is the server's, if it has one.
	Secret string
	// AccountToken, from [Login] or [Register], joins as that account.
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
	// Spectate joins without taking a seat.
	Spectate bool

	// Direct allows a direct link to a stranger, from a quick match or the list of rooms, who
	// allows it too. Each then learns the other's address. Friends by invite always do.
	Direct bool
	// RelayOnly sends everything through the server, by TURN or by its
	// WebSocket, so that other members never learn this machine's address.
	RelayOnly bool
	// NoWebRTC sends everything through the server's WebSocket.
	NoWebRTC bool

	// Reports, if set, keeps what the server has yet to hear of this player's matches. Without
	// it, a result is lost if every player's program ends while the server is away.
	Reports ReportStore
}
