package play

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// playbackStatus is what a replay's controls show.
type playbackStatus struct {
	// First and Frames are where the recording starts and ends.
	First     int     `json:"first"`
	Frame     int     `json:"frame"`
	Frames    int     `json:"frames"`
	Paused    bool    `json:"paused"`
	Truncated bool    `json:"truncated"`
	Speed     float64 `json:"speed"`
	// Problem says why the replay can't go on.
	Problem string `json:"problem"`
	// Verdict says how the match ended, once it has.
	Verdict string `json:"verdict"`
	// Seated has who plays at this frame, in seat order.
	Seated []netcode.Sitting `json:"seated"`
}

// replayPlayer plays a replay against the clock. It is safe for concurrent use.
type replayPlayer[S any] struct {
	tickRate float64
	now      func() time.Time
	// seat is the one from which the match is seen, or -1.
	seat int

	mu       sync.Mutex
	replay   *netcode.Replay[S]
	setup    netcode.Setup
	position float64 // in frames
	moved    time.Time
	rate     float64
	paused   bool
	problem  string
	events   []netcode.Event // not yet shown
}

func newReplayPlayer[S, I any](game netcode.Game[S, I], data []byte, now func() time.Time) (*replayPlayer[S], error) {
	replay, err := netcode.OpenReplay(game, data)
	if err != nil {
		return nil, err
	}
	return &replayPlayer[S]{
		tickRate: float64(game.TickRate), now: now, seat: -1,
		replay: replay, setup: replay.Setup(), position: float64(replay.Frame()), moved: now(), rate: 1,
	}, nil
}

// Scene implements source.
func (p *replayPlayer[S]) Scene(draw func(*ui.Scene[S])) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	frame := p.replay.Frame()
	scene := &ui.Scene[S]{
		State: p.replay.State(), Previous: p.replay.Previous(), Blend: 1 - (float64(frame) - p.position),
		Frame: frame, Events: p.events, Seat: -1, Names: p.replay.Names(), Setup: &p.setup,
	}
	if p.seat >= 0 && p.seat < len(scene.Names) && scene.Names[p.seat] != "" { // Its player may have yet to drop in.
		scene.Seat, scene.Local = p.seat, netcode.SeatsOf(p.seat)
	}
	draw(scene)
	p.events = p.events[:0]
	return true
}

// advance plays the time since it was last called.
func (p *replayPlayer[S]) advance() {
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
		p.events = append(p.events, p.replay.Events()...)
	}
}

func (p *replayPlayer[S]) moveTo(position float64) {
	position = min(max(position, 0), float64(p.replay.End()))
	frame := netcode.Tick(math.Ceil(position))
	p.position, p.problem = position, ""
	if err := p.replay.Seek(frame); err != nil {
		p.paused, p.problem = true, err.Error()
	}
	if p.replay.Frame() != frame { // The recording has a gap here, or has failed.
		p.position = float64(p.replay.Frame())
	}
	p.paused = p.paused || p.atEnd()
}

func (p *replayPlayer[S]) atEnd() bool { return p.position >= float64(p.replay.End()) }

func (p *replayPlayer[S]) status() playbackStatus {
	p.mu.Lock()
	defer p.mu.Unlock()
	return playbackStatus{
		First: int(p.replay.First()), Frame: int(p.replay.Frame()), Frames: int(p.replay.End()),
		Paused: p.paused, Truncated: p.replay.Truncated(), Speed: p.rate, Problem: p.problem, Verdict: p.verdict(), Seated: p.seated(),
	}
}

func (p *replayPlayer[S]) seated() []netcode.Sitting {
	sittings, frame := p.replay.Sittings(), netcode.Tick(0)
	for _, s := range sittings { // A recording goes on a little past the end of its match.
		frame = max(frame, min(s.End, p.replay.Frame()))
	}
	sittings = slices.DeleteFunc(sittings, func(s netcode.Sitting) bool { return frame <= s.First || frame > s.End })
	slices.SortFunc(sittings, func(a, b netcode.Sitting) int { return a.Seat - b.Seat })
	return sittings
}

func (p *replayPlayer[S]) verdict() string {
	switch result, over := p.replay.Result(); {
	case !over:
		return ""
	case p.replay.Stopped():
		return "Match stopped"
	case p.replay.Forfeited():
		return result.Describe(p.replay.Names(), -1) + " by forfeit"
	default:
		return result.Describe(p.replay.Names(), -1)
	}
}

// pause stops or starts the replay. Starting at the end plays it again.
func (p *replayPlayer[S]) pause(paused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.advance()
	if p.paused = paused; !paused && p.atEnd() {
		p.moveTo(0)
	}
}

func (p *replayPlayer[S]) speed(rate float64) {
	const slowest, fastest = 1.0 / 16, 16
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.advance(); !math.IsNaN(rate) {
		p.rate = min(max(rate, slowest), fastest)
	}
}

func (p *replayPlayer[S]) seek(frame int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.moveTo(float64(frame))
	p.moved, p.events = p.now(), p.events[:0]
}
