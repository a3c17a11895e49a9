package proto

// Verb is the kind of a [Request].
type Verb string

// The verbs, with the fields of [Request] that each reads and, after the arrow,
// those of its [Reply].
const (
	// In the authentication stage, which the first Identity ends.
	Guest    Verb = "guest"    // Name → Identity
	Register Verb = "register" // Name → Salt, Iterations; Finalize follows
	Resume   Verb = "resume"   // Token, the server's or a site's → Identity

	// In that stage and the next. A second login confirms the password, which
	// Password and Delete need.
	Login    Verb = "login"    // SCRAM → SCRAM; Verify follows
	Verify   Verb = "verify"   // SCRAM → SCRAM, Identity
	Finalize Verb = "finalize" // StoredKey, ServerKey → Identity
	Elevate  Verb = "elevate"  // → Salt; Attest follows
	Attest   Verb = "attest"   // Answer → Identity

	Rooms Verb = "rooms"  // Game, Page → RoomList
	Ranks Verb = "ladder" // Game → Ladder

	// In the live stage.
	Password Verb = "password" // → Salt, Iterations; Finalize follows
	Logout   Verb = "logout"
	Delete   Verb = "delete"
	Matches  Verb = "matches"  // Game → History
	Keep     Verb = "progress" // Game, and Progress to store one → Stored, or else the Progress that there is

	// For operators. Each is answered with an Overview of what matches Name.
	Inspect   Verb = "inspect"
	CloseRoom Verb = "close-room" // Room
	KickOut   Verb = "kick"       // Room, Member
	Ban       Verb = "ban"        // Room, Member; or Subject, as for Dismiss
	Unban     Verb = "unban"      // Subject
	Dismiss   Verb = "dismiss"    // Subject, the ID of a player's report
)

// Request asks for something about accounts, results, public rooms or operating. Each gets one [Reply].
type Request struct {
	Do        Verb      `json:"do"`
	Name      string    `json:"name,omitempty"`
	Token     string    `json:"token,omitempty"`
	SCRAM     string    `json:"scram,omitempty"`
	StoredKey []byte    `json:"storedKey,omitempty"`
	ServerKey []byte    `json:"serverKey,omitempty"`
	Answer    *Answer   `json:"answer,omitempty"`
	Room      string    `json:"room,omitempty"`
	Member    ID        `json:"member,omitempty"`
	Subject   string    `json:"subject,omitempty"`
	Game      string    `json:"game,omitempty"`
	Page      int       `json:"page,omitempty"`
	Progress  *Progress `json:"progress,omitempty"`
}

// Reply answers a [Request].
type Reply struct {
	// Refusal, unlike [Live.Error], leaves the socket open.
	Refusal    *Error    `json:"refusal,omitempty"`
	Salt       []byte    `json:"salt,omitempty"`
	Iterations int       `json:"iterations,omitempty"`
	SCRAM      string    `json:"scram,omitempty"`
	Identity   *Identity `json:"identity,omitempty"`
	RoomList   *RoomList `json:"roomList,omitempty"`
	History    *History  `json:"history,omitempty"`
	Progress   *Progress `json:"progress,omitempty"`
	Ladder     *Ladder   `json:"ladder,omitempty"`
	Stored     bool      `json:"stored,omitempty"`
	// Overview is left undecoded for all but the operators' page.
	Overview any `json:"overview,omitempty"`
}

// Identity is who a connection is logged in as.
type Identity struct {
	Name     string `json:"name"`
	Account  bool   `json:"account,omitempty"`
	Operator bool   `json:"operator,omitempty"`
	// Token logs the account in again, until it expires or is revoked. A site's member can use
	// theirs only to come back to a room that they are in.
	Token string `json:"token,omitempty"`
	// Subject is set for a site's member, with any Room that their token names. Spectator is set if they may take no seat.
	Subject   string `json:"subject,omitempty"`
	Room      string `json:"room,omitempty"`
	Spectator bool   `json:"spectator,omitempty"`
}
