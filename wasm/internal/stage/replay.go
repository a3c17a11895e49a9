package stage

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Playback is what a replay's controls show.
type Playback struct {
	// First and Frames are where the recording starts and ends.
	First     int     `json:"first"`
	Frame     int     `json:"frame"`
	Frames    int     `json:"frames"`
	Paused    bool    `json:"paused"`
	Truncated bool    `json:"truncated"`
	Speed     float64 `json:"speed"`
	// Number is what the rules know the Frame by.
	Number int `json:"number"`
	// Problem says why the replay can't go on.
	Problem string `json:"problem"`
	// Verdict says how the match ended, once it has.
	Verdict string `json:"verdict"`
	// Seated has who plays at this frame, in seat order.
	Seated []netcode.Sitting `json:"seated"`
}

// Replay plays a replay against the clock. It is safe for concurrent use.
type Replay[S any] struct {
	tickRate float64
	now      func() time.Time
	// Seat is the one from which the match is seen, or -1.
	Seat int

	mu       sync.Mutex
	replay   *netcode.Replay[S]
	setup    netcode.Setup
	position float64 // in frames
	moved    time.Time
	rate     float64
	paused   bool
	problem  string
	// These have yet to be shown.
	events, announced []netcode.Event
}

// OpenReplay returns one that plays from its start.
func OpenReplay[S, I any](game netcode.Game[S, I], data []byte, now func() time.Time) (*Replay[S], error) {
	replay, err := netcode.OpenReplay(game, data)
	if err != nil {
		return nil, err
	}
	return &Replay[S]{
		tickRate: float64(game.TickRate), now: now, Seat: -1,
		replay: replay, setup: replay.Setup(), position: float64(replay.Frame()), moved: now(), rate: 1,
	}, nil
}

// Scene implements source.
func (p *Replay[S]) Scene(draw func(*ui.Scene[S])) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	number, started := p.replay.Number()
	if !started {
		return true
	}
	scene := &ui.Scene[S]{
		State: p.replay.State(), Previous: p.replay.Previous(), Confirmed: p.replay.State(), Blend: 1 - (float64(p.replay.Frame()) - p.position),
		Frame: number, Events: p.events, Announced: p.announced, Seat: -1, Names: p.replay.Names(), Setup: &p.setup,
	}
	if p.Seat >= 0 && p.Seat < len(scene.Names) && scene.Names[p.Seat] != "" { // Its player may have yet to drop in.
		scene.Seat, scene.Local = p.Seat, netcode.SeatsOf(p.Seat)
	}
	draw(scene)
	p.events, p.announced = p.events[:0], p.announced[:0]
	return true
}

// advance plays the time since it was last called.
func (p *Replay[S]) advance() {
	// A hidden tab is not drawn, and should not miss the match meanwhile.
	const maxStride, maxEvents = 500 * time.Millisecond, 256
	now := p.now()
	elapsed := min(now.Sub(p.moved), maxStride)
	p.moved = now
	if p.paused {
		return
	}
	p.moveTo(p.position + elapsed.Seconds()*p.tickRate*p.rate)
	if len(p.events) < maxEvents {
		p.events, p.announced = append(p.events, p.replay.Events()...), append(p.announced, p.replay.Announced()...)
	}
}

func (p *Replay[S]) moveTo(position float64) {
	position = min(max(position, 0), float64(p.replay.End()))
	frame := netcode.Tick(math.Ceil(position))
	p.position, p.problem = position, ""
	if err := p.replay.Seek(frame); err != nil {
		p.paused, p.problem = true, words.Say("replay.unplayable", "detail", err.Error())
	}
	if p.replay.Frame() != frame { // The recording has a gap here, or has failed.
		p.position = float64(p.replay.Frame())
	}
	p.paused = p.paused || p.atEnd()
}

func (p *Replay[S]) atEnd() bool { return p.position >= float64(p.replay.End()) }

// Status returns where it stands.
func (p *Replay[S]) Status() Playback {
	p.mu.Lock()
	defer p.mu.Unlock()
	number, _ := p.replay.Number()
	return Playback{
		Number: int(number), First: int(p.replay.First()), Frame: int(p.replay.Frame()), Frames: int(p.replay.End()),
		Paused: p.paused, Truncated: p.replay.Truncated(), Speed: p.rate, Problem: p.problem, Verdict: p.verdict(), Seated: p.seated(),
	}
}

func (p *Replay[S]) seated() []netcode.Sitting {
	sittings, frame := p.replay.Sittings(), netcode.Tick(0)
	for _, s := range sittings { // A recording goes on a little past the end of its match.
		frame = max(frame, min(s.End, p.replay.Frame()))
	}
	sittings = slices.DeleteFunc(sittings, func(s netcode.Sitting) bool { return frame <= s.First || frame > s.End })
	slices.SortFunc(sittings, func(a, b netcode.Sitting) int { return a.Seat - b.Seat })
	return sittings
}

func (p *Replay[S]) verdict() string {
	switch result, over := p.replay.Result(); {
	case !over:
		return ""
	case p.replay.Stopped():
		return words.Say("verdict.stopped")
	case p.replay.Forfeit():
		return words.Say("verdict.forfeit", "verdict", result.Describe(p.replay.Names(), -1))
	default:
		return result.Describe(p.replay.Names(), -1)
	}
}

// Pause stops or starts the replay. Starting at the end plays it again.
func (p *Replay[S]) Pause(paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	if p.paused = paused; !paused && p.atEnd() {
		p.moveTo(0)
	}
}

// Speed sets how fast it plays.
func (p *Replay[S]) Speed(rate float64) {
	const slowest, fastest = 1.0 / 16, 16
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.advance(); !math.IsNaN(rate) {
		p.rate = min(max(rate, slowest), fastest)
	}
}

// Seek moves to a frame.
func (p *Replay[S]) Seek(frame int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.moveTo(float64(frame))
	p.moved, p.events, p.announced = p.now(), p.events[:0], p.announced[:0]
}
