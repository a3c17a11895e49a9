package stage

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/wasm/internal/input"
)

// Reader gives the room the local players' input. It is safe for concurrent use.
//
// Ticks follow the room's clock, but Ebitengine tells of a press or a release only during the
// Update that follows it. So such an Update reads ahead, and the next tick takes that input.
// It does that for the first player only, since Ebitengine can't tell whose a key is.
type Reader[S, I any] struct {
	Controls []input.Control
	Devices  *input.Couch
	Typing   Typing
	trouble  *Trouble

	mu   sync.Mutex
	read func(hands Hands, state *S, seat int) I
	room Sender
	// deltas has what no reading has had, as of the time deltasAt.
	deltas   deltas
	deltasAt time.Time
	unread   edge // of the Update that is under way
	ahead    []early[I]
}

// Hands is what the game reads one player from, in one tick.
type Hands struct {
	*input.Reading
	// Typing is nil for all but the first player.
	Typing *Typing
	room   Sender
	local  int
}

// A Sender is a peer.Peer.
type Sender interface {
	Send(local int, command any) (netcode.Delivery, error)
}

// Send passes a command to the rules.
func (h Hands) Send(command any) (netcode.Delivery, error) {
	if h.room == nil {
		return nil, errors.New("there is no match to send a command to")
	}
	return h.room.Send(h.local, command)
}

// stale is longer than the slowest tick, so what has waited as long was read in a pause.
const stale = 1100 * time.Millisecond

// An edge is what Ebitengine has just seen.
type edge int

const (
	noEdge edge = iota
	releaseEdge
	pressEdge // with or without releases
)

// early is an input that waits for its tick.
type early[I any] struct {
	input I
	edge  edge
	read  time.Time
}

// NewReader returns one with nothing pressed.
func NewReader[S, I any](config Config[S, I], tickRate int, trouble *Trouble) *Reader[S, I] {
	return &Reader[S, I]{Controls: config.Controls, Devices: input.NewCouch(config.Controls, tickRate), trouble: trouble, read: config.Read}
}

// Tick returns a player's input for one tick.
func (r *Reader[S, I]) Tick(state *S, seat, local int) I {
	r.mu.Lock()
	defer r.mu.Unlock()
	for local == 0 && len(r.ahead) > 0 {
		next := r.ahead[0]
		if r.ahead = slices.Delete(r.ahead, 0, 1); time.Since(next.read) < stale {
			return next.input
		}
	}
	return r.call(state, seat, local)
}

// SendTo has commands go to a room.
func (r *Reader[S, I]) SendTo(room Sender) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.room = room
}

// addDeltas is for each Update.
func (r *Reader[S, I]) addDeltas() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.deltasAt) > 2*stale {
		r.deltas, r.deltasAt = deltas{}, time.Now()
	}
	r.deltas.add()
}

// aside calls one of the game's screens, which may share variables with its reader. What is pressed there is not for a match.
func (r *Reader[S, I]) aside(call func()) {
	r.Release()
	r.mu.Lock()
	defer r.mu.Unlock()
	defer r.Typing.settle()
	call()
}

// expect notes an edge at the start of an Update, and noEdge at its end.
func (r *Reader[S, I]) expect(e edge) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unread = e
}

// readAhead makes sure that the game's reader sees the expected edge. So that no press is held
// up by a backlog, a release is left to the tick unless nothing else waits.
func (r *Reader[S, I]) readAhead(state *S, seat int) {
	const maxAhead = 2
	r.mu.Lock()
	defer r.mu.Unlock()
	e := r.unread
	if e == pressEdge {
		r.ahead = slices.DeleteFunc(r.ahead, func(waiting early[I]) bool { return waiting.edge == releaseEdge })
	}
	if e == pressEdge && len(r.ahead) < maxAhead || e == releaseEdge && len(r.ahead) == 0 {
		r.ahead = append(r.ahead, early[I]{r.call(state, seat, 0), e, time.Now()})
	}
}

// Release forgets all that is held or has been pressed.
func (r *Reader[S, I]) Release() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ahead, r.deltas = r.ahead[:0], deltas{}
	r.Devices.Release()
}

func (r *Reader[S, I]) call(state *S, seat, local int) I {
	defer r.trouble.catch("failure.read")
	hands, lent := Hands{Reading: r.Devices.Of(local).Read(), room: r.room, local: local}, deltas{}
	if local == 0 {
		r.unread, hands.Typing, lent, r.deltas, r.deltasAt = noEdge, &r.Typing, r.deltas, deltas{}, time.Now()
		defer r.Typing.settle()
	}
	defer lent.lend()()
	return r.read(hands, state, seat)
}

// ebitenEdge returns what Ebitengine has seen since the last Update.
func ebitenEdge() edge {
	pressed := len(inpututil.AppendJustPressedKeys(nil)) + len(inpututil.AppendJustPressedTouchIDs(nil))
	released := len(inpututil.AppendJustReleasedKeys(nil)) + len(inpututil.AppendJustReleasedTouchIDs(nil))
	for button := range ebiten.MouseButtonMax + 1 {
		if inpututil.IsMouseButtonJustPressed(button) {
			pressed++
		}
		if inpututil.IsMouseButtonJustReleased(button) {
			released++
		}
	}
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		pressed += len(inpututil.AppendJustPressedGamepadButtons(id, nil)) + len(inpututil.AppendJustPressedStandardGamepadButtons(id, nil))
		released += len(inpututil.AppendJustReleasedGamepadButtons(id, nil)) + len(inpututil.AppendJustReleasedStandardGamepadButtons(id, nil))
	}
	switch {
	case pressed > 0:
		return pressEdge
	case released > 0:
		return releaseEdge
	}
	return noEdge
}

// KeyCode returns a key's name in KeyboardEvent.code.
func KeyCode(key ebiten.Key) string {
	name := key.String()
	if len(name) == 1 {
		return "Key" + name
	}
	return name
}
