package play

import (
	"context"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// host is the game as the page's bridge sees it, without type parameters.
type host interface {
	about() about
	// join blocks. The canvas draws the room until it ends.
	join(ctx context.Context, link string, opts peer.Options) (room, error)
	// watch has the canvas draw a replay, in place of any room, until it is closed.
	watch(replay []byte) (playback, error)
	// touch sets the touch buttons that are held.
	touch(Pad)
	mute(bool)
	// wake is the metronome of a hidden tab.
	wake()
	// onTrouble sets who hears of a failure that does not end the match.
	onTrouble(func(text string))
}

// about is what the page needs to know of a game.
type about struct {
	ID         string        `json:"id"`
	Title      string        `json:"title"`
	MinPlayers int           `json:"minPlayers"`
	MaxPlayers int           `json:"maxPlayers"`
	TickRate   int           `json:"tickRate"`
	Computer   bool          `json:"computer"`
	Sound      bool          `json:"sound"`
	Help       Help          `json:"help"`
	Lobby      netcode.Lobby `json:"lobby"`
}

// room is a [peer.Peer].
type room interface {
	Status() ui.Status
	View() ui.View
	Do(ui.Command) error
	Changed() <-chan struct{}
	Link() string
	ResumeToken() string
	Replay() []byte
	DesyncReport() []byte
	Degrade(lag time.Duration, loss float64)
	FrameTime() time.Duration
	Wake()
	Corrupt()
	Leave()
	Close()
}

// playback is a [replayPlayer].
type playback interface {
	status() playbackStatus
	pause(bool)
	speed(float64)
	seek(frame int)
	close()
}
