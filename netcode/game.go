package netcode

import (
	"math/bits"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// Limits that hold for every game.
const (
	// MaxPlayers is the most seats that a match can have.
	MaxPlayers = 8
	// MaxStateBytes is the largest encoded state.
	MaxStateBytes = rollback.MaxStateBytes
	// MaxInputBytes is the largest input type, without its padding.
	MaxInputBytes = rollback.MaxInputBytes
	// MaxCommandBytes is the largest encoded command.
	MaxCommandBytes = rollback.MaxCommandBytes
	// MaxProgressBytes is the most that a player keeps from match to match.
	MaxProgressBytes = rollback.MaxProgressBytes
)

// Game describes a deterministic game with state S and one player's input I.
// ID, Start and Step are required.
//
// I must be plain data: numbers, booleans, and arrays and structs of those.
// Its zero value means "nothing pressed".
//
// S may also hold strings, slices, maps, pointers, interfaces and functions, in unexported fields
// and in other modules' types too. It is copied between frames. What was shared stays shared,
// but addresses change, except those of Constants, and each slice is left with no spare capacity.
//
// The functions must give the same result on every machine, so they may read
// only their arguments: no clock, no map order. `hindsight vet` lists what does not.
type Game[S, I any] struct {
	// ID names the game and the version of its rules, such as "race/1". Only
	// players with the same ID meet, so change it whenever the rules change.
	ID string
	// Title is the name that players see. The default is ID without its version.
	Title string
	// MinPlayers and MaxPlayers bound the seats in a match, computer players
	// included. The defaults are 2 and 8, or with DropIn 1 and 8.
	MinPlayers, MaxPlayers int
	// DropIn lets people join a running match, in a vacant seat or a computer's. The match has
	// MaxPlayers seats however many start it, and goes on while anyone plays. Step learns who
	// comes and goes from [Frame.Arrivals] and [Frame.Departures].
	DropIn bool
	// TickRate is the number of frames in a second. The default is 60.
	TickRate int

	// Start returns the state before frame 0. It must not change the setup.
	Start func(Setup) S
	// Step advances the state by one frame. Rollback calls it several times for
	// the same frame, so sounds and other effects go through [Frame.Emit].
	Step func(*S, *Frame[I])

	// Types has a value of each type that the state's interfaces can hold, such as
	// (*Boss)(nil). Saved states name a type by its place here.
	Types []any
	// Constants has the functions that the state can hold, and pointers to values that every
	// machine has and nothing changes, such as a table of kinds or an image. The state holds them
	// by their place here, and never copies them. A slice, a map or a struct stands for all that
	// is in it, and the address of a variable for what it holds when the game starts to run.
	Constants []any
	// Adapters say how to save types that can't be saved as they are. See [Adapt].
	Adapters []Adapter
	// Omit has a value of each type that is left out of the state, such as
	// (*ebiten.Image)(nil). That covers both the type and pointers to it. To leave
	// out one field, tag it `netcode:"-"`.
	Omit []any
	// Restore, if set, fills in what is left out, which is zero in a copy. It runs
	// on each copy, so about once a frame, and should look things up and not make them.
	Restore func(*S)

	// Encode, if set, saves the state in place of Hindsight. It appends the whole
	// state to buf. Equal states must give equal bytes.
	Encode func(buf []byte, state *S) []byte
	// Decode overwrites state, which may hold an older one, with what Encode
	// wrote. The data can come from another player, and must not be retained.
	Decode func(data []byte, state *S) error

	// Computer, if set, chooses the input of a computer player, and of bots. It
	// runs inside the simulation on every peer, and must not change the state. A bot
	// is a player on a network, so its input takes effect an input delay late, as a person's does.
	Computer func(state *S, seat int) I

	// Commands has a value of each type that a player can send to the rules, such as Move{}. It may
	// hold all that a state may. Step finds what has come in [Frame.Commands]. Replays name a
	// type by its place here.
	Commands []any
	// Think, if set, works out a command for a computer player, and for a bot. One machine calls it,
	// beside the match and on a copy of a confirmed state, which it may change. So it can take seconds,
	// and need not be deterministic. It returns nil for no command.
	Think func(state *S, seat int) (command any)
	// ToMove reports whether Think is wanted for a seat. It must be quick, and must not change the state.
	ToMove func(state *S, seat int) bool

	// Saves lets players save a match, and continue it another day.
	Saves bool
	// Progress lets each player keep some data from match to match.
	Progress Progress

	// Score, if set, gives a seat's score in a match that is stopped or forfeited. It must not change the state.
	Score func(state *S, seat int) int32

	// Predict, if set, guesses the input that follows a player's last two, while theirs has
	// yet to arrive. For later frames it is given its own guesses. The default is that the
	// last one repeats. A guess never changes the outcome: a better one means fewer and
	// smaller corrections. So carry a moving stick on, or clear a "just pressed" bit.
	Predict func(beforeLast, last I) I

	// Lobby declares what players agree on before a match.
	Lobby Lobby
}

// Tick is the number of a frame. A match starts at 0, and one that is continued where it was saved.
type Tick int32

// Frame is what one call of [Game.Step] reads and writes besides the state.
// It is valid only during that call.
type Frame[I any] struct {
	// Number is the frame being simulated.
	Number Tick
	// Inputs has one input for each seat. That of an absent seat is zero.
	Inputs []I
	// Present holds the seats that someone, or the computer, is playing. A
	// player who drops out is absent until they return.
	Present Seats
	// Departures and Arrivals say how Present differs from the frame before, if the game has
	// [Game.DropIn]. A seat that changes hands is in both, so take the departures first. Those
	// who start the match are in the [Setup], and do not arrive.
	Departures Seats
	Arrivals   []Arrival
	// Commands has those that land in this frame, in the same order on every peer.
	Commands []Command

	events, announced []Event
	progress          progressBySeat
	result            Result
	ended             bool
}

// Arrival is someone who starts to play a seat of a running match. It is a computer player
// if the person who took its seat has left for good.
type Arrival struct {
	Seat int
	Player
	// Back is set if they are the last who played that seat. One whose seat has gone to
	// another meanwhile arrives as new.
	Back bool
}

// Emit passes an event to the presentation. It arrives there once, however
// often its frame is simulated.
func (f *Frame[I]) Emit(e Event) { f.events = append(f.events, e) }

// Announce is like Emit, for what must never prove false, such as a round's winner. The event
// arrives once all players have agreed on this frame, which is some tenths of a second later.
func (f *Frame[I]) Announce(e Event) { f.announced = append(f.announced, e) }

// Events returns those that have been emitted in this frame, for a test of Step to look at.
func (f *Frame[I]) Events() []Event { return f.events }

// End finishes the match. Step is not called for later frames.
func (f *Frame[I]) End(r Result) { f.result, f.ended = r, true }

// Event is something to show or sound, such as a hit. The game gives the fields
// their meaning.
//
// Kind and Seat identify an event: when a correction moves one by a few frames,
// or changes its other fields, it is not delivered again.
type Event struct {
	Kind, Seat  int
	X, Y, Value int32
}

// Seats is a set of seats.
type Seats uint8

// SeatsOf returns the set of the given seats.
func SeatsOf(seats ...int) Seats {
	var s Seats
	for _, seat := range seats {
		s |= 1 << seat
	}
	return s
}

// Has reports whether seat is in the set.
func (s Seats) Has(seat int) bool { return seat >= 0 && s>>seat&1 != 0 }

// Count returns the number of seats in the set.
func (s Seats) Count() int { return bits.OnesCount8(uint8(s)) }

// Setup is what the players agreed on in the lobby.
type Setup struct {
	// Seed differs from match to match. Derive all randomness from it.
	Seed uint64 `json:"seed,string"`
	// Players has an entry for each seat that the match starts with.
	Players []Player `json:"players"`
	// Settings has the chosen option of each of [Lobby.Settings].
	Settings []int `json:"settings"`
	// Pieces is the table as the players arranged it, bottom piece first.
	// Pieces still face down in the deck are left out.
	Pieces []Piece `json:"pieces"`
}

// Player is who takes a seat.
type Player struct {
	Name     string `json:"name"`
	Computer bool   `json:"computer"`
	// Choices has the options picked for each of [Lobby.Choices], in the order
	// that the player gave them.
	Choices [][]int `json:"choices"`
	// Progress is what they have kept, if the game has [Game.Progress]. It is empty at first.
	Progress []byte `json:"-"`
}

func (s Setup) clone() Setup {
	s.Players, s.Settings, s.Pieces = slices.Clone(s.Players), slices.Clone(s.Settings), slices.Clone(s.Pieces)
	for seat := range s.Players {
		p := &s.Players[seat]
		p.Choices, p.Progress = cloneChoices(p.Choices), slices.Clone(p.Progress)
	}
	return s
}

func cloneChoices(choices [][]int) [][]int {
	choices = slices.Clone(choices)
	for i, picks := range choices {
		choices[i] = slices.Clone(picks)
	}
	return choices
}
