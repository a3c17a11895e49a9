package term

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Reason says why a term's mode is what it is. Each member puts it into words for itself.
// The zero value is no reason, as for a match that starts or finishes.
type Reason struct {
	Code Code `json:"code"`
	// Name is the player's that the code speaks of.
	Name   string     `json:"name,omitempty"`
	Frame  wire.Frame `json:"frame,omitempty"`
	Detail string     `json:"detail,omitempty"`
	// Objections are the answers that failed a deep check.
	Objections []Objection `json:"objections,omitempty"`
	// Failures is set if so many resyncs have failed in a row that the match has ended.
	Failures int `json:"failures,omitempty"`
}

// Objection is why a player is not in step after a resync.
type Objection struct {
	Name string `json:"name"`
	// Error is why it could not load the state. Otherwise Parts lists those that differ.
	Error string `json:"error,omitempty"`
	Parts string `json:"parts,omitempty"`
}

// Code is the kind of a Reason.
type Code string

// The codes, with the fields of a Reason that each uses.
const (
	PausedBy Code = "paused" // Name

	// For the term in which a player forfeits.
	Conceded Code = "conceded" // Name
	Damaged  Code = "damaged"  // Name

	// For a lobby.
	GivenUp      Code = "given-up"
	Lost         Code = "lost"          // Everyone was gone, and the server had no usable copy.
	Crashed      Code = "crashed"       // Frame, and the panic as Detail
	StartFailed  Code = "start-failed"  // Detail
	StartDiffers Code = "start-differs" // Name

	// For a resync, the pause that follows it, and with Failures the lobby.
	ResyncAsked    Code = "resync-asked" // Name
	RepairFailed   Code = "repair-failed"
	Relapsed       Code = "relapsed" // Name
	EndingDisputed Code = "ending-disputed"
	StillDiffers   Code = "still-differs" // Objections

	// For any of those. Name has the older build.
	OtherBuild Code = "other-build"
)

// Codes lists them all.
var Codes = []Code{PausedBy, Conceded, Damaged, GivenUp, Lost, Crashed, StartFailed, StartDiffers, ResyncAsked, RepairFailed, Relapsed, EndingDisputed, StillDiffers, OtherBuild}

func (r *Reason) wellFormed() bool {
	return (r.Code == "" || slices.Contains(Codes, r.Code)) && len(r.Objections) <= proto.MaxSeats
}
