package job

import "time"

// Entry is how a program gets into a room: a bot, or a desktop window.
type Entry struct {
	URL       string `arg:"" help:"An invite, or a server on which to create a room."`
	Secret    string `env:"HINDSIGHT_SECRET" placeholder:"S" help:"The server's secret."`
	Name      string `placeholder:"NAME" help:"The name to play under."`
	Password  string `env:"HINDSIGHT_PASSWORD" placeholder:"P" help:"Log in to the account --name."`
	Token     string `env:"HINDSIGHT_TOKEN" placeholder:"T" help:"Log in as a site's member, with a JWT that the site has signed."`
	Register  bool   `help:"Make that account first."`
	Resume    string `placeholder:"FILE" help:"Keep a token in this file, to get the same seat back after a crash. Progress and unsent results are kept beside it."`
	Continue  string `placeholder:"FILE" help:"Open a room that continues this saved match."`
	Quick     bool   `help:"Look for a stranger to play, instead of creating a room."`
	Spectate  bool   `help:"Watch without taking a seat."`
	RelayOnly bool   `help:"Hide this machine's address from the other players."`
	Direct    bool   `help:"Connect directly to strangers who allow it too, which shows them this machine's address."`
}

// Bot is a player without a person.
type Bot struct {
	Entry `embed:""`

	Players   int           `placeholder:"N" help:"Wait for this many players before the first match."`
	Local     int           `placeholder:"N" help:"Play this many seats, as people at one machine do."`
	Frames    int           `placeholder:"N" help:"Leave once this many frames are confirmed, over all matches."`
	Matches   int           `placeholder:"N" help:"Leave after this many matches."`
	Record    string        `placeholder:"FILE" help:"Save the last match as a replay."`
	Save      string        `placeholder:"FILE" help:"Save the running match on leaving, for --continue."`
	Report    string        `placeholder:"FILE" help:"Save the last desync report, if there is one."`
	CorruptAt []int32       `placeholder:"F" help:"Damage the bot's own state at these frames, to show recovery."`
	NoWebRTC  bool          `name:"no-webrtc" help:"Send everything through the server's WebSocket."`
	Lag       time.Duration `placeholder:"D" help:"Add this much to the round trip."`
	Loss      float64       `placeholder:"FRACTION" help:"Drop this fraction of the packets, each way."`
	Verbose   bool          `help:"Print the room's trace: roles, terms, routes and repairs."`
}

// Sim is a match in virtual time.
type Sim struct {
	Players   int           `default:"2" placeholder:"N" help:"How many play. Default ${default}."`
	Frames    int           `default:"3600" placeholder:"N" help:"Stop here, if the match has not ended. Default ${default}."`
	RTT       time.Duration `default:"100ms" placeholder:"D" help:"The mean round trip. Default ${default}."`
	Jitter    time.Duration `placeholder:"D" help:"Move each packet's trip by up to this much, either way."`
	Loss      float64       `placeholder:"FRACTION" help:"Lose this fraction of the packets."`
	Burst     float64       `placeholder:"N" help:"Lose this many in a row, on average."`
	Drift     float64       `placeholder:"FRACTION" help:"Let the fastest clock outrun the slowest by this much."`
	Bandwidth int           `kong:"-"` // The command parses it as a size.
	Seed      uint64        `default:"1" placeholder:"N" help:"The same seed gives the same result. Default ${default}."`
	Computer  bool          `help:"Let the game's computer player play, instead of pressing at random."`
	Analog    bool          `help:"Move the input's axes a little on every frame, as a mouse does."`
	Record    string        `placeholder:"FILE" help:"Save the match as a replay."`
}

// Verify is the checking of a replay.
type Verify struct {
	File string `arg:"" help:"The replay."`
}
