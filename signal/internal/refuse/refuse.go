// Package refuse has what the server tells a client when it says no.
package refuse

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

// Plain returns a final refusal in words that are not the catalogue's: a host's own, or English for an operator.
func Plain(code proto.Code, text string) *proto.Error { return &proto.Error{Code: code, Text: text} }

// passing returns one that a client should retry.
func passing(code proto.Code, key string) *proto.Error {
	refusal := proto.Refusal(code, key)
	refusal.Retry = true
	return refusal
}

func expelling(code proto.Code, key string) *proto.Error {
	refusal := proto.Refusal(code, key)
	refusal.Expels = true
	return refusal
}

// Is reports whether an error is a given refusal, even one that has come from another node.
func Is(err error, refusal *proto.Error) bool {
	got, ok := errors.AsType[*proto.Error](err)
	return ok && *got == *refusal
}

// Of any stage.
var (
	ErrMalformed  = hub.ErrMalformed
	ErrTooLarge   = proto.Refusal(proto.BadMessage, "server.too-large")
	ErrTooFast    = passing(proto.Limited, "server.too-fast")
	ErrSilent     = passing(proto.TimedOut, "server.silent")
	ErrRestarting = passing(proto.Restarting, "server.restarting")
	ErrBug        = passing(proto.ServerFault, "server.bug")
	ErrDatabase   = passing(proto.ServerFault, "server.database")
	ErrDiskFull   = passing(proto.ServerFault, "server.disk-full")
)

// Of the connection stage.
var (
	ErrOrigin      = proto.Refusal(proto.BadOrigin, "server.origin")
	ErrAddressFull = passing(proto.Limited, "server.address-full")
	ErrServerFull  = passing(proto.Limited, "server.full")
	ErrOtherApp    = proto.Refusal(proto.BadMessage, "server.other-app")
	ErrOldClient   = proto.Refusal(proto.OtherGame, "server.old-client")
	ErrOldServer   = proto.Refusal(proto.OtherGame, "server.old-server")
	ErrWrongSecret = proto.Refusal(proto.WrongSecret, "server.wrong-secret")
	ErrNoAnswer    = passing(proto.TimedOut, "server.no-answer")
)

// Of logins and accounts.
var (
	ErrNoLogin        = passing(proto.TimedOut, "server.no-login")
	ErrNoGuests       = proto.Refusal(proto.LoginNeeded, "server.no-guests")
	ErrMembersOnly    = proto.Refusal(proto.LoginNeeded, "server.members-only")
	ErrNoLadder       = proto.Refusal(proto.NotAllowed, "server.no-ladder")
	ErrNoRegistration = proto.Refusal(proto.NotAllowed, "server.no-registration")
	ErrNameTaken      = proto.Refusal(proto.NameTaken, "server.name-taken")
	ErrNameBanned     = proto.Refusal(proto.Banned, "server.name-banned")
	ErrWrongLogin     = proto.Refusal(proto.WrongLogin, "server.wrong-login")
	ErrGuessing       = proto.Refusal(proto.Limited, "server.guessing")
	// ErrKeepGuessing is ErrGuessing for a member who knows the secret, and should go on trying.
	ErrKeepGuessing  = passing(proto.Limited, ErrGuessing.Key)
	ErrRegistrations = proto.Refusal(proto.Limited, "server.registrations")
	ErrSessionEnded  = proto.Refusal(proto.SessionEnded, "server.session-ended")
	ErrLoggedOut     = expelling(proto.SessionEnded, ErrSessionEnded.Key)
	ErrNoAccount     = proto.Refusal(proto.LoginNeeded, "server.no-account")
	ErrTooManyGames  = proto.Refusal(proto.Limited, "server.too-many-games")
	ErrUnconfirmed   = proto.Refusal(proto.LoginNeeded, "server.unconfirmed")
	ErrNoElevation   = Plain(proto.NotAllowed, "This server has no operator secret. Its host can set --operator-secret, or run “hindsight users promote”.")
	ErrWrongOperator = Plain(proto.WrongSecret, "That is not the operator secret. Check it with the host, then try again.")
	ErrNotOperator   = Plain(proto.NotAllowed, "Only operators may do that. Enter the operator secret, or ask the host to promote you.")
)

// Of rooms.
var (
	ErrNoRoom       = hub.ErrNoRoom
	ErrMisses       = passing(proto.Limited, "server.misses")
	ErrAddressRooms = proto.Refusal(proto.Limited, "server.address-rooms")
	ErrServerRooms  = proto.Refusal(proto.Limited, "server.rooms")
	ErrNoRoomList   = proto.Refusal(proto.NotAllowed, "server.no-list")
	ErrListRate     = passing(proto.Limited, "server.list-rate")
	ErrMoved        = passing(proto.Restarting, "server.moved")
	ErrUnreached    = passing(proto.Restarting, "server.unreached")
	ErrRoomClosed   = proto.Refusal(proto.RoomClosed, "server.room-closed")
	ErrKickedOut    = proto.Refusal(proto.Kicked, "server.kicked-out")
	ErrBanned       = expelling(proto.Banned, "server.banned")
	ErrGone         = Plain(proto.NoRoom, "That room or player has gone. Look at the list again.")
)

// Warnings, which leave the socket open.
var (
	ErrRelayRate       = passing(proto.Limited, "server.relay-rate")
	ErrSnapshotStorage = passing(proto.Limited, "server.snapshot-storage")
	ErrSnapshotRate    = passing(proto.Limited, "server.snapshot-rate")
)

// Over returns the refusal for a quota's verdict, or nil.
func Over(verdict limits.Verdict, share, total *proto.Error) *proto.Error {
	switch verdict {
	case limits.OverShare:
		return share
	case limits.OverTotal:
		return total
	}
	return nil
}
