// Package refuse has what the server tells a client when it says no.
package refuse

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/limits"
)

// Final returns a refusal that a client should not retry.
func Final(code proto.Code, text string) *proto.Error { return &proto.Error{Code: code, Text: text} }

// Passing returns one that it should.
func Passing(code proto.Code, text string) *proto.Error {
	return &proto.Error{Code: code, Text: text, Retry: true}
}

func expelling(code proto.Code, text string) *proto.Error {
	return &proto.Error{Code: code, Text: text, Expels: true}
}

// Is reports whether an error is a given refusal, even one that has come from another node.
func Is(err error, refusal *proto.Error) bool {
	got, ok := errors.AsType[*proto.Error](err)
	return ok && *got == *refusal
}

// Of any stage.
var (
	ErrMalformed  = hub.ErrMalformed
	ErrTooLarge   = Final(proto.BadMessage, "This client sent a message that is too large. Shorten what you typed, or reload.")
	ErrTooFast    = Passing(proto.Limited, "Your network is sending the server too many requests. Wait a few seconds, then try again.")
	ErrSilent     = Passing(proto.TimedOut, "The server stopped hearing from you. Check your network, then try again.")
	ErrRestarting = Passing(proto.Restarting, "The server is restarting. Try again in a moment.")
	ErrBug        = Passing(proto.ServerFault, "The server made a mistake. Try again, and tell its host if that keeps happening.")
	ErrDatabase   = Passing(proto.ServerFault, "The server can't use its database. Try again later, or tell its host.")
	ErrDiskFull   = Passing(proto.ServerFault, "The server's disk is full, so it could not save that. Tell its host.")
)

// Of the connection stage.
var (
	ErrOrigin      = Final(proto.BadOrigin, "This server does not take players from this site. Ask its host to add the site to --allow-origin.")
	ErrAddressFull = Passing(proto.Limited, "Too many players are connected from your network. Close some tabs, then try again.")
	ErrServerFull  = Passing(proto.Limited, "The server is full. Try again in a few minutes.")
	ErrOtherApp    = Final(proto.BadMessage, "This is a Hindsight server, and that was not its greeting. Check the address.")
	ErrOldClient   = Final(proto.OtherGame, "This game was built with an older Hindsight than the server: reload, and if that does not help, its author must build it again.")
	ErrOldServer   = Final(proto.OtherGame, "The server runs an older Hindsight than this game: ask its host to upgrade it.")
	ErrWrongSecret = Final(proto.WrongSecret, "That is not this server's secret. Check it with the host, then try again.")
	ErrNoAnswer    = Passing(proto.TimedOut, "The server's challenge went unanswered for too long. Try again.")
)

// Of logins and accounts.
var (
	ErrNoLogin        = Passing(proto.TimedOut, "The login took too long. Try again.")
	ErrNoGuests       = Final(proto.LoginNeeded, "This server admits no guests. Log in to play.")
	ErrMembersOnly    = Final(proto.LoginNeeded, "This server admits only its site's members. Log in at the site, and play there.")
	ErrNoLadder       = Final(proto.NotAllowed, "This server keeps no ladder.")
	ErrNoRegistration = Final(proto.NotAllowed, "This server makes no new accounts. Ask its host for one.")
	ErrNameTaken      = Final(proto.NameTaken, "That name is taken. Choose another, or log in if it is yours.")
	ErrNameBanned     = Final(proto.Banned, "An operator has banned that name from this server. Ask its host if that is a mistake.")
	ErrWrongLogin     = Final(proto.WrongLogin, "The name or the password is wrong. Check both, then try again.")
	ErrGuessing       = Final(proto.Limited, "There have been too many wrong attempts. Wait a minute, then try again.")
	ErrRegistrations  = Final(proto.Limited, "Too many accounts were made from your network. Wait a minute, then try again.")
	ErrSessionEnded   = Final(proto.SessionEnded, "Your login has ended. Log in again.")
	ErrLoggedOut      = expelling(proto.SessionEnded, ErrSessionEnded.Text)
	ErrNoAccount      = Final(proto.LoginNeeded, "That needs an account. Log in first.")
	ErrTooManyGames   = Final(proto.Limited, "This account has progress in too many games, so the server keeps none of this one. Use another account.")
	ErrUnconfirmed    = Final(proto.LoginNeeded, "That needs your password. Enter it again.")
	ErrNoElevation    = Final(proto.NotAllowed, "This server has no operator secret. Its host can set --operator-secret, or run “hindsight users promote”.")
	ErrWrongOperator  = Final(proto.WrongSecret, "That is not the operator secret. Check it with the host, then try again.")
	ErrNotOperator    = Final(proto.NotAllowed, "Only operators may do that. Enter the operator secret, or ask the host to promote you.")
)

// Of rooms.
var (
	ErrNoRoom       = hub.ErrNoRoom
	ErrMisses       = Passing(proto.Limited, "Too many wrong room codes came from your network. Wait a minute, then try again.")
	ErrAddressRooms = Final(proto.Limited, "Your network has too many rooms open. Join one of them, or try again later.")
	ErrServerRooms  = Final(proto.Limited, "The server has no space for another room. Try again in a few minutes.")
	ErrNoRoomList   = Final(proto.NotAllowed, "This server lists no rooms. Ask a friend for an invite.")
	ErrListRate     = Passing(proto.Limited, "Your network has asked for the list of rooms too often. Try again in a moment.")
	ErrMoved        = Passing(proto.Restarting, "This room is moving to another server. Try again in a moment.")
	ErrUnreached    = Passing(proto.Restarting, "The server that has this room is out of reach. Try again in a moment.")
	ErrRoomClosed   = Final(proto.RoomClosed, "An operator closed this room. Create a new one to play on.")
	ErrKickedOut    = Final(proto.Kicked, "An operator removed you from this room. Create a room of your own, or join another.")
	ErrBanned       = expelling(proto.Banned, "An operator has banned you from this server. Ask its host if that is a mistake.")
	ErrGone         = Final(proto.NoRoom, "That room or player has gone. Look at the list again.")
)

// Warnings, which leave the socket open.
var (
	ErrRelayRate       = Passing(proto.Limited, "You are sending more than the server relays, so some was dropped. Its host can raise --max-relay-rate.")
	ErrSnapshotStorage = Passing(proto.Limited, "The server has no space for this match's saved state. Its host can raise --max-snapshot-storage.")
	ErrSnapshotRate    = Passing(proto.Limited, "Saved states were asked for too often, so one was dropped. Wait a few seconds.")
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
