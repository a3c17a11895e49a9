package signal

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/internal/signalling/hub"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

func final(code proto.Code, text string) *proto.Error { return &proto.Error{Code: code, Text: text} }

func passing(code proto.Code, text string) *proto.Error {
	return &proto.Error{Code: code, Text: text, Retry: true}
}

func expelling(code proto.Code, text string) *proto.Error {
	return &proto.Error{Code: code, Text: text, Expels: true}
}

// is reports whether an error is a given refusal, even one that has come from another node.
func is(err error, refusal *proto.Error) bool {
	got, ok := errors.AsType[*proto.Error](err)
	return ok && *got == *refusal
}

// Of any stage.
var (
	errMalformed  = hub.ErrMalformed
	errTooLarge   = final(proto.BadMessage, "This client sent a message that is too large. Shorten what you typed, or reload.")
	errTooFast    = passing(proto.Limited, "Your network is sending the server too many requests. Wait a few seconds, then try again.")
	errSilent     = passing(proto.TimedOut, "The server stopped hearing from you. Check your network, then try again.")
	errRestarting = passing(proto.Restarting, "The server is restarting. Try again in a moment.")
	errBug        = passing(proto.ServerFault, "The server made a mistake. Try again, and tell its host if that keeps happening.")
	errDatabase   = passing(proto.ServerFault, "The server can't use its database. Try again later, or tell its host.")
	errDiskFull   = passing(proto.ServerFault, "The server's disk is full, so it could not save that. Tell its host.")
)

// Of the connection stage.
var (
	errOrigin      = final(proto.BadOrigin, "This server does not take players from this site. Ask its host to add the site to --allow-origin.")
	errAddressFull = passing(proto.Limited, "Too many players are connected from your network. Close some tabs, then try again.")
	errServerFull  = passing(proto.Limited, "The server is full. Try again in a few minutes.")
	errOtherApp    = final(proto.BadMessage, "This is a Hindsight server, and that was not its greeting. Check the address.")
	errOldClient   = final(proto.OtherGame, "This game was built with an older Hindsight than the server: reload, and if that does not help, its author must build it again.")
	errOldServer   = final(proto.OtherGame, "The server runs an older Hindsight than this game: ask its host to upgrade it.")
	errWrongSecret = final(proto.WrongSecret, "That is not this server's secret. Check it with the host, then try again.")
	errNoAnswer    = passing(proto.TimedOut, "The server's challenge went unanswered for too long. Try again.")
)

// Of logins and accounts.
var (
	errNoLogin        = passing(proto.TimedOut, "The login took too long. Try again.")
	errNoGuests       = final(proto.LoginNeeded, "This server admits no guests. Log in to play.")
	errNoRegistration = final(proto.NotAllowed, "This server makes no new accounts. Ask its host for one.")
	errNameTaken      = final(proto.NameTaken, "That name is taken. Choose another, or log in if it is yours.")
	errNameBanned     = final(proto.Banned, "An operator has banned that name from this server. Ask its host if that is a mistake.")
	errWrongLogin     = final(proto.WrongLogin, "The name or the password is wrong. Check both, then try again.")
	errGuessing       = final(proto.Limited, "There have been too many wrong attempts. Wait a minute, then try again.")
	errRegistrations  = final(proto.Limited, "Too many accounts were made from your network. Wait a minute, then try again.")
	errSessionEnded   = final(proto.SessionEnded, "Your login has ended. Log in again.")
	errLoggedOut      = expelling(proto.SessionEnded, errSessionEnded.Text)
	errNoAccount      = final(proto.LoginNeeded, "That needs an account. Log in first.")
	errUnconfirmed    = final(proto.LoginNeeded, "That needs your password. Enter it again.")
	errNoElevation    = final(proto.NotAllowed, "This server has no operator secret. Its host can set --operator-secret, or run “hindsight users promote”.")
	errWrongOperator  = final(proto.WrongSecret, "That is not the operator secret. Check it with the host, then try again.")
	errNotOperator    = final(proto.NotAllowed, "Only operators may do that. Enter the operator secret, or ask the host to promote you.")
)

// Of rooms.
var (
	errNoRoom       = hub.ErrNoRoom
	errMisses       = passing(proto.Limited, "Too many wrong room codes came from your network. Wait a minute, then try again.")
	errAddressRooms = final(proto.Limited, "Your network has too many rooms open. Join one of them, or try again later.")
	errServerRooms  = final(proto.Limited, "The server has no space for another room. Try again in a few minutes.")
	errNoRoomList   = final(proto.NotAllowed, "This server lists no rooms. Ask a friend for an invite.")
	errListRate     = passing(proto.Limited, "Your network has asked for the list of rooms too often. Try again in a moment.")
	errMoved        = passing(proto.Restarting, "This room is moving to another server. Try again in a moment.")
	errUnreached    = passing(proto.Restarting, "The server that has this room is out of reach. Try again in a moment.")
	errRoomClosed   = final(proto.RoomClosed, "An operator closed this room. Create a new one to play on.")
	errKickedOut    = final(proto.Kicked, "An operator removed you from this room. Create a room of your own, or join another.")
	errBanned       = expelling(proto.Banned, "An operator has banned you from this server. Ask its host if that is a mistake.")
	errGone         = final(proto.NoRoom, "That room or player has gone. Look at the list again.")
)

// Warnings, which leave the socket open.
var (
	errRelayRate       = passing(proto.Limited, "You are sending more than the server relays, so some was dropped. Its host can raise --max-relay-rate.")
	errSnapshotStorage = passing(proto.Limited, "The server has no space for this match's saved state. Its host can raise --max-snapshot-storage.")
	errSnapshotRate    = passing(proto.Limited, "Saved states were asked for too often, so one was dropped. Wait a few seconds.")
)
