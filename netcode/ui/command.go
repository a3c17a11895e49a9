package ui

// Action is the kind of a [Command].
type Action string

// The actions, with the fields of [Command] that each reads.
const (
	// In the lobby.
	Ready      Action = "ready"      // confirm the lobby data as it stands
	Unready    Action = "unready"    // withdraw that
	Set        Action = "set"        // change setting Index to option Value
	Choose     Action = "choose"     // answer choice Index with Picks, for the player Local
	Sit        Action = "sit"        // as a spectator, take a seat once one is free
	Say        Action = "say"        // send Text to the chat, in any phase
	QuickMatch Action = "quickMatch" // after a quick match, in any phase: be open to strangers if Value is 1; see [View.Requeue]
	ToResults  Action = "results"    // look at the last result again

	// In any phase.
	Mute   Action = "mute"   // hide the chat of the member whose ID is Value, and don't meet them in a quick match again
	Unmute Action = "unmute" // undo that
	Report Action = "report" // mute them, and show their latest lines to the server's operators
	Idle   Action = "idle"   // say with Value 1 that the player is elsewhere, so that no stranger waits for them; with 0 that they are back

	TakeSeat Action = "takeSeat" // in the lobby of a saved match, ask for its seat Value, for the player Local

	// In any phase, while [View.OtherProgressAtMs] is set.
	ChooseProgress Action = "chooseProgress" // take the other progress if Value is 1; throw it away if 0

	// In the lobby, or before taking a seat.
	AddLocal    Action = "addLocal"    // seat another person at this machine as number Local, from 1 to 7, or rename them; Text is a name, or empty
	RemoveLocal Action = "removeLocal" // free the seat of the player Local

	// At the shared table.
	Grab    Action = "grab"    // pick up the piece whose ID is Index
	Drag    Action = "drag"    // move the held piece to X, Y
	Release Action = "release" // put the held piece down at X, Y
	Point   Action = "point"   // show this member's pointer at X, Y

	// In a match.
	PauseMatch Action = "pause"   // pause the match for everyone
	Resume     Action = "resume"  // go on, if [Pause.CanResume]
	Stop       Action = "stop"    // ask to stop the match if Value is 1; withdraw that if 0
	Abort      Action = "abort"   // concede the match, and watch any rest of it; for the only person, stop it
	Swap       Action = "swap"    // ask to swap into seat Value; withdraw that if -1
	Decline    Action = "decline" // have the player of seat Value withdraw those two
	Delay      Action = "delay"   // fix the input delay at Value frames; let it adapt if -1

	// On the results.
	Rematch Action = "rematch" // go to the lobby, ready
	ToLobby Action = "lobby"   // go to the lobby, not ready

	// For the admin.
	Computers      Action = "computers"      // have Value computer players
	Lock           Action = "lock"           // lock the room if Value is 1; unlock it if 0
	Publish        Action = "publish"        // list the room for strangers if Value is 1; make it private if 0
	RemoveComputer Action = "removeComputer" // in the lobby, remove the one whose ID is Value
	Kick           Action = "kick"           // remove the member whose ID is Value
	Resync         Action = "resync"         // start an admin resync
)

// Command is something that a player does outside the game's own input. Its
// action says which of the other fields count.
type Command struct {
	Do    Action `json:"do"`
	Index int    `json:"index,omitempty"`
	Value int    `json:"value,omitempty"`
	Picks []int  `json:"picks,omitempty"`
	X     int    `json:"x,omitempty"`
	Y     int    `json:"y,omitempty"`
	Text  string `json:"text,omitempty"`
	// Local is a [Member.Local].
	Local int `json:"local,omitempty"`
}
