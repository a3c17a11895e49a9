package ui

import "github.com/hindsight-netplay/hindsight/netcode"

// Phase is the screen that a player is on.
type Phase string

// The phases.
const (
	Loading Phase = "loading" // starting up, or on the way into a room
	Home    Phase = "home"    // in no room
	Lobby   Phase = "lobby"
	Playing Phase = "playing"
	Paused  Phase = "paused" // in a match that stands still; see [Pause]
	Results Phase = "results"
	Failed  Phase = "error"
)

// Route is the way that packets take to a peer.
type Route string

// The routes, best first.
const (
	Direct Route = "direct" // WebRTC, peer to peer
	TURN   Route = "turn"   // WebRTC through a TURN server
	Relay  Route = "relay"  // through the server's WebSocket, or another player
)

// Status is a member's state in numbers.
type Status struct {
	Phase Phase  `json:"phase"`
	Room  string `json:"room"`
	// Seat is -1 for a spectator.
	Seat int `json:"seat"`
	// Players counts the players who are present, computer players included.
	Players int `json:"players"`
	// Admin reports whether this member is the room's admin.
	Admin bool `json:"admin"`
	// Setup is a hash of the agreed lobby data.
	Setup string `json:"setup"`

	// Frame counts the frames simulated, and Confirmed those of them that no
	// longer rest on a prediction. They and the counters below start again with
	// each match.
	Frame     netcode.Tick `json:"frame"`
	Confirmed netcode.Tick `json:"confirmed"`
	// Rollbacks counts corrections, and RollbackFrames the frames that they
	// simulated again.
	Rollbacks      int `json:"rollbacks"`
	RollbackFrames int `json:"rollbackFrames"`
	// Stalls counts the ticks spent waiting for another player's input.
	Stalls int `json:"stalls"`
	// InputDelay is in frames.
	InputDelay int `json:"inputDelay"`
	// Desyncs counts the times that the players' states were found to differ,
	// and Resyncs the admin resyncs.
	Desyncs int `json:"desyncs"`
	Resyncs int `json:"resyncs"`

	// Malformed counts the packets from peers that were dropped as such.
	Malformed int `json:"malformed"`

	Peers []Peer `json:"peers"`
	// Checksums has the state's checksum, in hex, at the last 32 confirmed
	// frames that are multiples of 60.
	Checksums map[netcode.Tick]string `json:"checksums"`
}

// Peer is the link to another member.
type Peer struct {
	// ID is that of a [Member].
	ID    int    `json:"id"`
	Name  string `json:"name"`
	Seat  int    `json:"seat"`
	RTTMs int    `json:"rttMs"`
	// Loss is the fraction of its recent packets that did not arrive.
	Loss  float64 `json:"loss"`
	Route Route   `json:"route"`
}
