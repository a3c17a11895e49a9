package message

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/inspect"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// ProposeBody opens a ballot that would lead from Base to Next.
type ProposeBody struct {
	Base *term.Term `json:"base"`
	Next *term.Term `json:"next"`
	// Known counts the frames that the leader needs no rows for.
	Known wire.Frame `json:"known"`
}

// PromiseBody answers a ballot. The blob has the rows that the leader lacks.
type PromiseBody struct {
	// Known counts the frames whose input the sender holds as final.
	Known wire.Frame `json:"known"`
	// Current is set if the sender has been playing in the proposal's base.
	Current bool         `json:"current"`
	Open    []OpenBallot `json:"open"`
	// Served is set if the sender has had from this leader all that a newcomer is sent.
	Served bool `json:"served"`
}

// OpenBallot is one that a member promised in and has not seen end. Its term may have
// been installed without that member's knowledge.
type OpenBallot struct {
	Stamp   proto.Stamp  `json:"stamp"`
	Players []proto.Peer `json:"players"`
}

// InstallBody starts a term. The blob has the rows before From that the addressee lacks.
type InstallBody struct {
	Term *term.Term `json:"term"`
	From wire.Frame `json:"from,omitempty"`
	// Kept has the slots whose inputs past From still stand.
	Kept term.Slots `json:"kept,omitempty"`
}

// FeedBody goes with confirmed rows to a follower, and has the admin's latest checksum.
type FeedBody struct {
	Seed     uint64     `json:"seed"`
	SumFrame wire.Frame `json:"sumFrame"`
	Sum      uint32     `json:"sum"`
	// Agreed counts the frames that all players have matched.
	Agreed wire.Frame `json:"agreed"`
}

// ChatBody is a batch of lines.
type ChatBody struct {
	// Oldest is set if an offer starts with the oldest line that its author still has.
	Oldest bool `json:"oldest,omitempty"`
	// Offer is set on the way to the admin.
	Offer bool `json:"offer,omitempty"`
	// Log is set on the last batch of the admin's whole log, and News on those after it.
	Log   bool             `json:"log,omitempty"`
	News  bool             `json:"news,omitempty"`
	Lines []proto.ChatLine `json:"lines"`
}

// TableBody says which way the table's message in the blob goes.
type TableBody struct {
	ToAuthority bool `json:"up,omitempty"`
}

// BoardBody is what the admin shows everyone of the lobby, beyond the negotiations.
type BoardBody struct {
	Ready term.Slots `json:"ready"`
	// Data is for those who do not negotiate.
	Data []string `json:"data"`
}

// RequestBody asks the admin to pause or resume, concedes, calls a match off, or declines a player's wishes. It stays good across a change of term.
type RequestBody struct {
	Do   ui.Action `json:"do"`
	Seed uint64    `json:"seed"`
}

// WishBody is what a player now asks of the others, for their menus. The referee acts on it
// once it is in the player's input too.
type WishBody struct {
	Seed    uint64 `json:"seed"`
	Control uint8  `json:"control"`
}

// VoteBody answers a recheck.
type VoteBody struct {
	Frame wire.Frame `json:"frame"`
	// Sum is 0 if the voter has none for that frame.
	Sum uint64 `json:"sum"`
	// Mended is set if simulating again changed the state, and Lost if that could not
	// be done.
	Mended    bool       `json:"mended"`
	Lost      bool       `json:"lost"`
	Confirmed wire.Frame `json:"confirmed"`
}

// DonateBody names the slot that is to send its state, and those that are to load it.
type DonateBody struct {
	From int        `json:"from"`
	To   term.Slots `json:"to"`
}

// StateBody describes the packed world in the blob.
type StateBody struct {
	Frame wire.Frame `json:"frame"`
	// Sums are the donor's checksums for the frames up to Frame.
	Sums []uint64 `json:"sums"`
}

// LoadedBody says that a donated state was loaded, or why not.
type LoadedBody struct {
	Confirmed wire.Frame `json:"confirmed"`
	Error     string     `json:"error,omitempty"`
}

// FindingBody is what a player learnt when its state was repaired.
type FindingBody struct {
	Player string `json:"player"`
	// FirstFrame counts the frames after which the checksum first differed. For a
	// state over 32 KiB it is rounded up to a multiple of 10.
	FirstFrame netcode.Tick `json:"firstFrame"`
	// Fields compares the player's state with the right one after ComparedAt frames.
	ComparedAt netcode.Tick         `json:"comparedAt"`
	Fields     []inspect.Difference `json:"fields"`
	RepairedBy string               `json:"repairedBy"`
}

// DeepCheckBody has the admin's hash of the world, and of each part of the state.
type DeepCheckBody struct {
	Sum   uint64         `json:"sum"`
	Parts []inspect.Part `json:"parts"`
}

// AnswerBody answers a deep check. It is empty for "yes".
type AnswerBody struct {
	Parts []string `json:"parts,omitempty"`
	Error string   `json:"error,omitempty"`
}
