package play

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/internal/browser"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// tab is a game in a browser: a host for the page, and a game for Ebitengine.
// A browser runs one goroutine at a time, and none of these fields is in use
// across a wait, so they need no lock.
type tab[S, I any] struct {
	*stage[S, I]
	game  netcode.Game[S, I]
	input *browserInput

	room   *peer.Peer[S, I]
	replay *replayPlayer[S]
	// needCanvas lets Ebitengine start.
	needCanvas func()
	drawing    bool
}

// Starting Ebitengine holds up the page, so the lobby gets this long to appear.
const lobbyHeadStart = 300 * time.Millisecond

func run[S, I any](game netcode.Game[S, I], opts Options[S, I]) error {
	needed := make(chan struct{})
	t := &tab[S, I]{
		stage: newStage(opts, newWebAudio), game: game,
		needCanvas: sync.OnceFunc(func() { close(needed) }),
	}
	t.input = listenForInput(t.inMatch)
	servePage(t)

	<-needed
	t.sounds()
	if err := t.runCanvas(); err != nil {
		t.report(fmt.Sprintf("This browser can't draw the game (%v). Turn on WebGL and reload, or try another browser.", err))
		select {} // The lobby and the match need no canvas.
	}
	return nil
}

func (t *tab[S, I]) runCanvas() error {
	// The first request for a context settles its attributes. Ebitengine's would
	// leave multisampling on, which it has no use for; and if it failed, Ebitengine
	// would panic on the next resize.
	var gl js.Value
	_ = browser.Try(func() {
		canvas := js.Global().Get("document").Call("querySelector", "body > canvas")
		gl = canvas.Call("getContext", "webgl2", map[string]any{"antialias": false, "depth": false, "stencil": true})
	})
	if !gl.Truthy() {
		return errors.New("it has no WebGL 2")
	}
	guardGamepads()
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	t.setDrawing(false)
	go t.lookForScenes()
	return ebiten.RunGameWithOptions(t, &ebiten.RunGameOptions{InitUnfocused: true})
}

// setDrawing switches between a frame for each refresh of the display, and
// frames on request only.
func (t *tab[S, I]) setDrawing(drawing bool) {
	if t.drawing = drawing; drawing {
		ebiten.SetVsyncEnabled(true)
	} else {
		ebiten.SetFPSMode(ebiten.FPSModeVsyncOffMinimum) //nolint:staticcheck // Its successor still runs every frame.
	}
}

func (t *tab[S, I]) lookForScenes() {
	for range time.Tick(100 * time.Millisecond) {
		if !t.drawing && (t.replay != nil || t.inMatch()) {
			ebiten.ScheduleFrame() //nolint:staticcheck // As in setDrawing.
		}
	}
}

func (t *tab[S, I]) inMatch() bool {
	if t.room == nil {
		return false
	}
	phase := t.room.Status().Phase
	return phase == ui.Playing || phase == ui.Paused
}

// Update implements [ebiten.Game]. The peer keeps time, so it has nothing to do.
func (t *tab[S, I]) Update() error { return nil }

// Draw implements [ebiten.Game].
func (t *tab[S, I]) Draw(screen *ebiten.Image) {
	if t.replay != nil && !t.show(screen, t.replay) {
		t.replay = nil
	}
	drawing := t.replay != nil || t.room != nil && t.show(screen, t.room)
	if drawing == t.drawing {
		return
	}
	if t.setDrawing(drawing); !drawing {
		screen.Clear()
	}
}

func (t *tab[S, I]) about() about {
	g := t.game
	return about{
		ID: g.ID, Title: g.Title, MinPlayers: g.MinPlayers, MaxPlayers: g.MaxPlayers, TickRate: g.TickRate,
		Computer: g.Computer != nil, Sound: t.opts.Sounds != nil, Help: t.opts.Help.orDefault(), Lobby: g.Lobby,
	}
}

func (t *tab[S, I]) join(ctx context.Context, link string, opts peer.Options) (room, error) {
	p, err := peer.Join(ctx, t.game, link, func(*S, int) I { return t.opts.Read(t.input.read()) }, opts)
	if err != nil {
		return nil, err
	}
	t.room = p
	go t.startCanvasOnceIn(p)
	return p, nil
}

func (t *tab[S, I]) startCanvasOnceIn(p *peer.Peer[S, I]) {
	for p.Status().Phase == ui.Loading {
		time.Sleep(lobbyHeadStart / 10)
	}
	if p.Status().Phase == ui.Lobby {
		time.Sleep(lobbyHeadStart)
	}
	t.needCanvas()
}

func (t *tab[S, I]) watch(replay []byte) (playback, error) {
	player, err := newReplayPlayer(t.game, replay, time.Now)
	if err != nil {
		return nil, err
	}
	t.replay = player
	t.needCanvas()
	return player, nil
}

func (t *tab[S, I]) touch(pad Pad) { t.input.controls.set("touch", pad.buttons()) }

func (t *tab[S, I]) wake() {
	if t.room != nil {
		t.room.Wake()
	}
}
