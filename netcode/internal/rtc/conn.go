package rtc

import (
	"context"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// conn is one peer connection with its two channels. Only send and queued may be
// called at the same time as another method.
type conn interface {
	// offer, answer and accept exchange session descriptions. They return
	// before candidates are gathered.
	offer(ctx context.Context) (string, error)
	answer(ctx context.Context, offer string) (string, error)
	accept(ctx context.Context, answer string) error
	// addCandidate may be called only once the far description is known.
	addCandidate(ctx context.Context, candidate string) error

	state() state
	// route tells whether an open connection passes through a TURN server.
	route(ctx context.Context) ui.Route
	// send does not block or keep data. It drops what its channel has no room for.
	send(data []byte, reliable bool)
	// queued returns how many bytes of the unreliable channel are known not to have left.
	queued() int
	// close does not block.
	close()
}

// connConfig configures a conn. Its functions do not block, and may be called
// from any goroutine.
type connConfig struct {
	servers   []proto.ICEServer
	relayOnly bool

	// onCandidate gets each local candidate, as the value of its SDP attribute.
	onCandidate func(string)
	// onChange is called when state may give another answer.
	onChange  func()
	onMessage func([]byte)
}

type state int

const (
	connecting  state = iota
	open              // both channels work
	interrupted       // the far end is silent, but may yet answer
	closed
)

// The SCTP streams of the two channels.
const (
	unreliableStream = 0
	reliableStream   = 1
)

// bufferLimit is the most that may wait in a channel. The unreliable channel
// gets little, because what it carries is soon stale.
func bufferLimit(reliable bool) int {
	if reliable {
		return 1 << 20
	}
	return 32 << 10
}

// maxMessageBytes is the size of the largest message that is passed on.
const maxMessageBytes = proto.MaxRelayBytes
