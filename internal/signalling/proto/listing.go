package proto

// RoomsPerPage is the most that a [RoomList] holds.
const RoomsPerPage = 20

// Seating is what an admin tells the server of its room, for strangers who look for one.
type Seating struct {
	// Players counts computers too, and Free is how many more people the game has seats for.
	Players int `json:"players"`
	Free    int `json:"free"`
	// DropIn is set if those can be taken during a match.
	DropIn bool `json:"dropIn,omitempty"`
}

// Valid reports whether a room can be so.
func (s Seating) Valid() bool {
	return min(s.Players, s.Free) >= 0 && max(s.Players, s.Free) <= MaxSeats
}

// Listing is a public room.
type Listing struct {
	// Code leads there only until the room is next made private.
	Code string `json:"code"`
	// Admin is the admin's name.
	Admin string `json:"admin"`
	Seating
	Playing bool `json:"playing,omitempty"`
	// CanJoin is set if a newcomer gets a seat now, and CanWatch if they get in at all.
	CanJoin  bool `json:"canJoin,omitempty"`
	CanWatch bool `json:"canWatch,omitempty"`
	// PingMs is about the round trip from whoever asks to the admin, by way of the server.
	PingMs int `json:"pingMs,omitempty"`
}

// RoomList is one page of a game's public rooms.
type RoomList struct {
	Rooms []Listing `json:"rooms"`
	// Pages is how many there are.
	Pages int `json:"pages"`
}
