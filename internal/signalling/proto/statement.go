package proto

import (
	"cmp"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"time"
)

// How long a match waits for a player who is away.
const (
	// ReloadTime is enough for a reload. After it, the one who stayed may claim a forfeit.
	ReloadTime = 10 * time.Second
	// ReturnTime ends the wait.
	ReturnTime = time.Minute
)

// Stand is where a player stands in a match.
type Stand string

// The stands. With the first two the player is still in the match, or on the way back in.
const (
	Playing Stand = "playing"
	// Over says that the player's own simulation has ended. The checksums are yet to be compared.
	Over Stand = "over"
	// Finished says that they were, and that the result was announced. It is never taken back.
	Finished Stand = "finished"
	// Out is for a player who did not see the end, and takes the others' word for it.
	Out Stand = "out"
	// Objects is for one who was kept out of the match, or saw another end than was announced.
	Objects Stand = "objects"
	// Quit is for one who has left the match for good, or forfeited it.
	Quit Stand = "quit"
)

// InPlay reports whether the player has yet to say their last word.
func (s Stand) InPlay() bool { return s == Playing || s == Over }

// Statement is what one player says of a match. A later one replaces it.
type Statement struct {
	// These three are the match's identity. Starters has the members who began it.
	MatchID
	Starters []ID `json:"starters"`
	DropIn   bool `json:"dropIn,omitempty"`

	// Term is the last that the player played in, and With has its players. Number orders the
	// statements of one term.
	Term   Stamp `json:"term"`
	With   []ID  `json:"with"`
	Number int   `json:"number"`
	Paused bool  `json:"paused,omitempty"`
	// Excused has those who are away without having quit: they sit out as too slow, or have only just dropped out.
	Excused []ID `json:"excused,omitempty"`
	// Unmet has the members who may have played in the match, and have been away for as long as this life has.
	Unmet []ID `json:"unmet,omitempty"`

	Stand Stand `json:"stand"`
	// Sum is the ResultSum of what the match comes to, if nothing more is heard of it.
	Sum []byte `json:"sum"`

	// Refereed is set if the player has vouched for its input, and brings an Exhibit with its last word.
	Refereed bool     `json:"refereed,omitempty"`
	Exhibit  *Exhibit `json:"exhibit,omitempty"`
	Show     *Show    `json:"show,omitempty"`
}

// ResultSum stands for a [Result] in JSON.
func ResultSum(result []byte) []byte {
	sum := sha256.Sum256(result)
	return sum[:]
}

// SameMatch reports whether two statements are about one match of a room.
func (s *Statement) SameMatch(other *Statement) bool {
	return s.MatchID == other.MatchID && s.DropIn == other.DropIn && slices.Equal(s.Starters, other.Starters)
}

// After reports whether a player made s later than another. Nothing comes after Finished.
func (s *Statement) After(other *Statement) bool {
	if s.Stand == Finished || other.Stand == Finished {
		return other.Stand != Finished
	}
	return cmp.Or(s.Term.Compare(other.Term), cmp.Compare(s.Number, other.Number)) > 0
}

// Signed is a statement that anyone can pass on to the server.
type Signed struct {
	// Ticket is that of a [Joined], and tells the server who speaks.
	Ticket []byte `json:"ticket"`
	// Body is a Statement in JSON.
	Body      []byte `json:"body"`
	Signature []byte `json:"signature"`
}

// MaxSignedBytes bounds a Signed's fields together.
const MaxSignedBytes = 8 << 10

// KeyOf returns the key with which the holder of a [Join.Token] signs.
func KeyOf(token string) ed25519.PrivateKey {
	seed := sha256.Sum256([]byte("hindsight key " + token))
	return ed25519.NewKeyFromSeed(seed[:])
}

// PublicKeyOf returns the public half of that, for [Join.Key].
func PublicKeyOf(token string) []byte { return KeyOf(token)[ed25519.SeedSize:] }

// Sign returns the statement as that of a ticket's holder.
func (s *Statement) Sign(key ed25519.PrivateKey, ticket []byte) Signed {
	body, _ := json.Marshal(s) // It is plain data.
	return Signed{ticket, body, ed25519.Sign(key, slices.Concat(ticket, body))}
}

// IsBy reports whether the signature is that of a public key.
func (s *Signed) IsBy(key []byte) bool {
	return len(key) == ed25519.PublicKeySize && ed25519.Verify(key, slices.Concat(s.Ticket, s.Body), s.Signature)
}

// Read returns the statement, or nil if there is none within bounds. It checks no signature.
func (s *Signed) Read() *Statement {
	var st Statement
	if len(s.Ticket)+len(s.Body)+len(s.Signature) > MaxSignedBytes || json.Unmarshal(s.Body, &st) != nil {
		return nil
	}
	known := slices.Contains([]Stand{Playing, Over, Finished, Out, Objects, Quit}, st.Stand)
	bounded := max(len(st.Starters), len(st.With), len(st.Excused)) <= MaxSeats && len(st.Unmet) <= MaxSeats+MaxMembers
	if !known || !bounded || len(st.Sum) != sha256.Size || !st.Exhibit.valid() {
		return nil
	}
	return &st
}

// MaxOthers bounds Filing.Others.
const MaxOthers = 2 * MaxSeats

// Filing brings the server a player's latest statement. It may be repeated, on any socket.
type Filing struct {
	// Number is echoed in the Receipt.
	Number int    `json:"number"`
	Own    Signed `json:"own"`
	// Result is the JSON that the statement's Sum stands for.
	Result []byte `json:"result"`
	// Others has what the other players have said, in case they never reach the server.
	Others []Signed `json:"others,omitempty"`
	// Attends is set if the player is in the match, behind this socket.
	Attends bool `json:"attends,omitempty"`
	// Tickets has those of the other players, in case they say nothing.
	Tickets [][]byte `json:"tickets,omitempty"`
	// Piece, if set, is the part of the statement's Exhibit that the last Receipt wanted.
	Piece *Piece `json:"piece,omitempty"`
}

// Receipt says that a Filing is on the server's disk.
type Receipt struct {
	Number int `json:"number"`
	// Closed is set once there is nothing more to say of the match. Then Result is its ending,
	// unless that is Disputed, or the server no longer knows.
	Closed   bool    `json:"closed,omitempty"`
	Disputed bool    `json:"disputed,omitempty"`
	Result   *Result `json:"result,omitempty"`
	// Ruling is set along with Result, if the referee has reproduced that.
	Ruling *Ruling `json:"ruling,omitempty"`
	// Wants, if set, is where the next piece of the statement's Exhibit starts.
	Wants *int `json:"wants,omitempty"`
}
