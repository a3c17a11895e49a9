package signalclient

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
)

var (
	errNoServer      = &proto.Error{Code: proto.Unreachable, Key: "link.no-server"}
	errLost          = &proto.Error{Code: proto.Unreachable, Retry: true, Key: "client.lost"}
	errClosed        = &proto.Error{Code: proto.Unreachable, Key: "client.closed"}
	errGarbled       = &proto.Error{Code: proto.BadMessage, Key: "client.garbled"}
	errSecretNeeded  = &proto.Error{Code: proto.SecretNeeded, Key: "client.secret"}
	errImpostor      = &proto.Error{Code: proto.WrongLogin, Key: "client.impostor"}
	errShortPassword = &proto.Error{Code: proto.BadPassword, Key: "client.short-password"}
)

func unreachable(server, cause string) *proto.Error {
	if cause != "" {
		cause = " (" + cause + ")"
	}
	return &proto.Error{Code: proto.Unreachable, Retry: true,
		Text: words.Say("client.unreachable", "server", server, "cause", cause)}
}
