package netcode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/replay"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Seeking back starts from a bookmark. These bound the distance between
// bookmarks, and the memory that they take.
const (
	bookmarkFrames = 600
	bookmarkBytes  = 64 << 20
)

// Replay plays a recorded match. It is not safe for concurrent use.
type Replay[S any] struct {
	file    *replay.File
	setup   Setup
	machine *rollback.Machine

	frame           rollback.Frame
	world, previous *rollback.World
	// chunk is the next to play from, and rows its input once parsed.
	chunk             int
	rows              rollback.Rows
	step              rollback.Step
	events, announced []Event

	bookmarks []bookmark
	sittings  sittings
	// loads has those of the chunks before listed.
	loads  []ReplayLoad
	listed int
	// unplayed is set if the result came from a saved state, and not from playing frames.
	unplayed bool
	// arithmetic is why this build may fail to reproduce the replay, if there is a reason.
	arithmetic error
}

// ReplayLoad is a saved state that a replay holds: where its recorder came in, came back, or was repaired.
type ReplayLoad struct {
	// Frame is where it is loaded. From is where the inputs before it end, and is less if they leave a gap.
	// Nothing vouches for the state after a gap.
	From  Tick `json:"from"`
	Frame Tick `json:"frame"`
	// Differs is set if there is no gap, and the inputs lead to another state.
	Differs bool `json:"differs"`
}

type bookmark struct {
	frame rollback.Frame
	chunk int
	world []byte
}

// OpenReplay reads a replay of the game, and stands at its first frame. A file that
// was cut short opens, and plays up to the cut. The replay keeps data.
func OpenReplay[S, I any](g Game[S, I], data []byte) (*Replay[S], error) {
	file, err := replay.Parse(data)
	if err != nil {
		return nil, err
	}
	rules, err := (&rules[S, I]{Game: g.WithDefaults(), keepsTagged: file.KeepsTagged}).compile()
	if err != nil {
		return nil, err
	}
	switch h := file.Header; {
	case h.Game != rules.ID:
		return nil, words.Error("replay.other-game", "theirs", h.Game, "ours", rules.ID)
	case h.TickRate != rules.TickRate || h.InputBytes != rules.input.Size() || h.DropIn && !rules.DropIn:
		return nil, words.Error("replay.other-build", "game", h.Game, "what", "another tick rate, input or DropIn")
	case h.Commands && len(rules.Commands) == 0 || h.Progress && rules.Progress.Version == 0:
		return nil, words.Error("replay.other-build", "game", h.Game, "what", "Commands or Progress")
	}
	rules.DropIn = file.Header.DropIn // The game may have gained these since.
	r := &Replay[S]{file: file, arithmetic: g.CheckArithmetic()}
	if err = json.Unmarshal(file.Header.Setup, &r.setup); err == nil {
		r.machine, err = rules.roomMachine(r.setup, file.Header.Continued)
	}
	if err != nil {
		return nil, fmt.Errorf("the replay's setup does not fit this game: %w", err)
	}
	r.machine.Commands, r.machine.Progress = file.Header.Commands, file.Header.Progress
	if f := file.Forfeit; f != nil && f.Winner >= r.machine.Slots {
		return nil, errors.New("the replay names a winner who has no seat: save or copy it again")
	}
	if err := r.rewind(0); err != nil {
		return nil, err
	}
	return r, nil
}

// Setup returns the setup of the match.
func (r *Replay[S]) Setup() Setup { return r.setup }

// Truncated reports whether the file was cut short.
func (r *Replay[S]) Truncated() bool { return r.file.Truncated }

// First returns the frame at which the recording starts. It is not 0 if the
// recorder came in late.
func (r *Replay[S]) First() Tick {
	if r.file.Len() > 0 {
		return Tick(r.file.Chunk(0).First)
	}
	return 0
}

// End returns the frame at which the recording ends.
func (r *Replay[S]) End() Tick { return Tick(r.file.End()) }

// Frame counts the frames that led to State.
func (r *Replay[S]) Frame() Tick { return Tick(r.frame) }

// State returns the current state. It is read-only, and valid until the next Seek.
func (r *Replay[S]) State() *S { return valueOf[S](r.world.State) }

// Previous returns the state one frame before State, or State if there is none.
func (r *Replay[S]) Previous() *S {
	if r.previous == nil || r.previous.Waiting() {
		return r.State()
	}
	return valueOf[S](r.previous.State)
}

// Events returns those of the last 30 frames that the latest Seek played.
func (r *Replay[S]) Events() []Event { return r.events }

// Announced is Events for those of [Frame.Announce].
func (r *Replay[S]) Announced() []Event { return r.announced }

// Number returns the [Frame.Number] of the next step, and whether the rules have started. It differs
// from Frame in a match that has waited for its players' progress, or was continued.
func (r *Replay[S]) Number() (_ Tick, started bool) {
	return Tick(r.world.Number(r.frame)), !r.world.Waiting()
}

// Continued reports whether the match went on from a save, which nothing vouches for.
func (r *Replay[S]) Continued() bool { return r.machine.Continued != nil }

// Names returns the name of who plays each seat at the current frame, as in a room's scene.
func (r *Replay[S]) Names() []string { return r.machine.AppendNames(nil, r.world) }

// Sittings returns who sat where when, oldest first, in the frames that have been played so far.
// [Replay.Verify] plays them all.
func (r *Replay[S]) Sittings() []Sitting { return slices.Clone(r.sittings.all) }

// Result returns how the match ended, if it has by the current frame.
func (r *Replay[S]) Result() (_ Result, over bool) {
	if r.Forfeit() {
		return Result{Winners: SeatsOf(r.file.Forfeit.Winner)}, true
	}
	return resultOf(r.world)
}

// Forfeit reports whether the match has ended by the current frame, with a win for the last player left.
func (r *Replay[S]) Forfeit() bool {
	return r.file.Forfeit != nil && r.frame == r.file.End() && r.world.Over == rollback.NotOver
}

// Loads returns the saved states in the frames that have been played so far, oldest first.
// [Replay.Verify] plays them all.
func (r *Replay[S]) Loads() []ReplayLoad { return slices.Clone(r.loads) }

// Stopped reports whether the players have agreed to stop by the current frame. The
// result is then empty, as that of a draw is.
func (r *Replay[S]) Stopped() bool { return r.world.Over == rollback.ByAgreement }

// Checksum returns that of the current state, as a room's status shows it.
func (r *Replay[S]) Checksum() string { return rollback.FormatSum(rollback.Sum(r.world.Append(nil))) }

// Verify plays the whole replay, and so compares every checksum in it. The inputs must lead to
// each saved state that follows them, and to any result. They prove the whole match only if
// [Replay.Loads] then shows no gap.
func (r *Replay[S]) Verify() error {
	r.bookmarks, r.unplayed = nil, false
	if err := r.rewind(0); err != nil {
		return err
	}
	err := r.Seek(r.End())
	if i := slices.IndexFunc(r.loads, func(l ReplayLoad) bool { return l.Differs }); i >= 0 {
		return fmt.Errorf("the replay loads a state at frame %d that its inputs do not lead to: it was altered, or the game is not deterministic", r.loads[i].Frame)
	}
	if err != nil {
		return err
	}
	if r.unplayed {
		return bridge.ErrUnplayed
	}
	return nil
}

// Seek moves to a frame, or to the first recorded one after it, or to the end. It
// fails if the game does not reach a checksum that the players agreed on.
func (r *Replay[S]) Seek(frame Tick) error {
	const eventFrames = 30
	target := min(rollback.Frame(max(frame, r.First())), r.file.End())
	r.events, r.announced = r.events[:0], r.announced[:0]
	if target < r.frame {
		if err := r.rewind(target); err != nil {
			return err
		}
	}
	for r.frame < target {
		if err := r.playFrame(); err != nil {
			return err
		}
		if r.frame > target-eventFrames {
			for _, e := range r.step.Events {
				r.events = append(r.events, Event(e))
			}
			for _, e := range r.step.Announced {
				r.announced = append(r.announced, Event(e))
			}
		}
	}
	return nil
}

// rewind goes to the latest bookmark at or before a frame.
func (r *Replay[S]) rewind(target rollback.Frame) error {
	r.frame, r.chunk, r.rows = 0, 0, rollback.Rows{}
	r.world, r.previous = r.machine.NewWorld(), nil
	for _, b := range slices.Backward(r.bookmarks) {
		if b.frame <= target {
			r.frame, r.chunk = b.frame, b.chunk
			return r.world.Decode(b.world)
		}
	}
	return r.loadWorlds()
}

func (r *Replay[S]) playFrame() (err error) {
	chunk := r.file.Chunk(r.chunk)
	if chunk.World != nil { // It failed to load before.
		return r.loadWorlds()
	}
	if r.rows.End != chunk.End {
		if r.rows, err = r.machine.ParseRows(chunk.Rows); err != nil {
			r.rows = rollback.Rows{}
			return fmt.Errorf("the replay's input at frame %d is damaged: %w", r.frame, err)
		}
	}
	if r.previous == nil {
		r.previous = r.machine.NewWorld()
	}
	r.world, r.previous = r.previous, r.world
	r.world.Follow(r.previous, r.frame, r.rows.At(r.frame), &r.step)
	r.sittings.note(r.machine, r.world, &r.step)
	if r.frame++; r.frame < chunk.End {
		return nil
	}
	r.chunk++
	world := r.world.Append(nil)
	if err := r.loadWorlds(); err != nil {
		return err
	}
	if chunk.Sum != 0 && chunk.Sum != rollback.Sum(world) {
		cause := cmp.Or(r.arithmetic, errors.New("its rules have changed, or it is not deterministic"))
		return fmt.Errorf("the game does not reproduce the replay between frames %d and %d: %w", chunk.First, chunk.End, cause)
	}
	if n := len(r.bookmarks); r.frame >= rollback.Frame(n+1)*bookmarkFrames && n*len(world) < bookmarkBytes &&
		r.world.Over != rollback.Crashed && (n == 0 || r.frame > r.bookmarks[n-1].frame) {
		r.bookmarks = append(r.bookmarks, bookmark{r.frame, r.chunk, r.world.Append(nil)})
	}
	return nil
}

// loadWorlds plays the embedded worlds that come next.
func (r *Replay[S]) loadWorlds() error {
	for ; r.chunk < r.file.Len() && r.file.Chunk(r.chunk).World != nil; r.chunk++ {
		chunk, world := r.file.Chunk(r.chunk), r.machine.NewWorld()
		data, err := wire.Unpack(chunk.World, rollback.MaxWorldBytes)
		if err == nil {
			err = world.Decode(data)
		}
		if err != nil {
			return fmt.Errorf("the replay's saved state at frame %d is unusable: %w", chunk.First, err)
		}
		if r.chunk >= r.listed {
			differs := chunk.First == r.frame && !bytes.Equal(world.Append(nil), r.world.Append(nil))
			r.loads, r.listed = append(r.loads, ReplayLoad{Tick(r.frame), Tick(chunk.First), differs}), r.chunk+1
		}
		played, wasOver := resultOf(r.world)
		stated, over := resultOf(world)
		r.unplayed = over && (r.unplayed || !wasOver || stated != played)
		r.frame, r.world, r.previous = chunk.First, world, nil
	}
	return nil
}
