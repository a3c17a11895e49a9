package ui

// RoomList is one page of a game's public rooms. Those that can be joined come first.
type RoomList struct {
	Rooms []PublicRoom `json:"rooms"`
	// Pages is how many there are.
	Pages int `json:"pages"`
}

// PublicRoom is a room whose admin has had it listed.
type PublicRoom struct {
	// Room is its code, and Admin its admin's name.
	Room  string `json:"room"`
	Admin string `json:"admin"`
	// Players counts computer players too. Free is the number of seats that are left, which in a
	// match that takes newcomers includes the computers'.
	Players int  `json:"players"`
	Free    int  `json:"free"`
	Playing bool `json:"playing"`
	// CanJoin is set if a newcomer gets a seat now, and CanWatch if they get in at all.
	CanJoin  bool `json:"canJoin"`
	CanWatch bool `json:"canWatch"`
	// PingMs is about the round trip to its admin, by way of the server.
	PingMs int `json:"pingMs"`
}
