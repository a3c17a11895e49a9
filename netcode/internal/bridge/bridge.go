// Package bridge lets a room run a netcode.Game by means that package netcode does
// not export, so that none of them becomes public API.
package bridge

import (
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
)

// Rules is a valid game. Setup and Piece are the types of package netcode, which
// this package can't import.
type Rules[Input, Setup, Piece any] struct {
	// Machine starts a match, or continues one, unless CheckSetup says why the setup does not fit the game.
	Machine    func(Setup, *rollback.Continuation) (*rollback.Machine, error)
	CheckSetup func(Setup) error
	// CheckState reports why bytes are no state of the game.
	CheckState func([]byte) error
	// EncodeCommand is safe for concurrent use.
	EncodeCommand func(any) ([]byte, error)
	// CheckPieces reports why the pieces can't be on the game's table.
	CheckPieces func([]Piece) error
	Input       *plain.Layout[Input]
	// StateKey is equal in builds that can read each other's states, as far as the types tell.
	StateKey uint32
	// Fingerprint plays a little, and is equal in builds that play alike.
	Fingerprint func() uint32
}

// Compile takes a netcode.Game, and returns its *Rules or why it is not valid.
// Package netcode sets it.
var Compile func(game any) (any, error)

// CheckPlayers reports why a game with these limits can't have a match of n players.
func CheckPlayers(title string, minPlayers, maxPlayers, n int) error {
	if n < minPlayers || n > maxPlayers {
		return fmt.Errorf("the number of players is %d, but %s has MinPlayers %d and MaxPlayers %d", n, title, minPlayers, maxPlayers)
	}
	return nil
}

// ErrUnplayed is the error for a replay whose recorder came in after the match had ended.
var ErrUnplayed = errors.New("the replay states a result, but lacks the frames that led to it: check that of a player who was there at the end")
