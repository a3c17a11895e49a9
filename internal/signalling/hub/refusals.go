package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// ErrMalformed refuses a message that no client should send.
var ErrMalformed = proto.Refusal(proto.BadMessage, "server.malformed")

// ErrNoRoom refuses a code that leads nowhere.
var ErrNoRoom = proto.Refusal(proto.NoRoom, "server.no-room")

var (
	errOtherGame = proto.Refusal(proto.OtherGame, "server.other-game")
	errReplaced  = proto.Refusal(proto.Replaced, "server.replaced")
	errStale     = proto.Refusal(proto.StaleToken, "server.stale")
	errKicked    = proto.Refusal(proto.Kicked, "server.kicked")
	errLocked    = proto.Refusal(proto.RoomLocked, "server.locked")
	errReserved  = proto.Refusal(proto.RoomLocked, "server.reserved")
	errFull      = proto.Refusal(proto.RoomFull, "server.room-full")
)
