package signalclient

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

var (
	errNoServer = &proto.Error{Code: proto.Unreachable,
		Text: "That does not say which server to use. Give a whole link, such as https://example.com/#ACFH-JKMQ-RTWX."}
	errLost = &proto.Error{Code: proto.Unreachable, Retry: true,
		Text: "The connection to the server was lost. Check your network, then try again."}
	errClosed = &proto.Error{Code: proto.Unreachable,
		Text: "The connection to the server is closed. Connect again."}
	errGarbled = &proto.Error{Code: proto.BadMessage,
		Text: "The server's answer made no sense. Check the link, and reload to get the current version."}
	errSecretNeeded = &proto.Error{Code: proto.SecretNeeded,
		Text: "This server needs a secret. Ask its host for it."}
	errImpostor = &proto.Error{Code: proto.WrongLogin,
		Text: "The server could not prove that it knows your account. Check the link before you try again."}
	errShortPassword = &proto.Error{Code: proto.BadPassword,
		Text: "That password is too short. Choose one of at least 8 characters."}
)

func unreachable(server, cause string) *proto.Error {
	if cause != "" {
		cause = " (" + cause + ")"
	}
	return &proto.Error{Code: proto.Unreachable, Retry: true,
		Text: "The server at " + server + " can't be reached" + cause + ". Check the link and your network, then try again."}
}
