package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// ErrMalformed refuses a message that no client should send.
var ErrMalformed = &proto.Error{Code: proto.BadMessage,
	Text: "The server did not understand this client. Reload to get the current version."}

// ErrNoRoom refuses a code that leads nowhere.
var ErrNoRoom = &proto.Error{Code: proto.NoRoom,
	Text: "There is no such room; it may have expired. Check the code, or create a new room."}

var (
	errOtherGame = &proto.Error{Code: proto.OtherGame,
		Text: "This room plays another game, or a build of it with other rules. Reload, and ask the others to reload too."}
	errReplaced = &proto.Error{Code: proto.Replaced,
		Text: "Your seat is now played from another tab or device. Go on there, or join again as a new player."}
	errStale = &proto.Error{Code: proto.StaleToken,
		Text: "You were away for so long that the room gave up your place. Join it again."}
	errKicked = &proto.Error{Code: proto.Kicked,
		Text: "You were removed from this room. Create a room of your own, or join another."}
	errLocked = &proto.Error{Code: proto.RoomLocked,
		Text: "This room is locked. Ask its admin to unlock it, then try again."}
	errReserved = &proto.Error{Code: proto.RoomLocked,
		Text: "This room is for those whom its site has sent to it. Go back to the site, and enter from there."}
	errFull = &proto.Error{Code: proto.RoomFull,
		Text: "This room is full, even for spectators. Try again when someone has left, or create a room."}
)
