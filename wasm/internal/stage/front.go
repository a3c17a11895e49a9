package stage

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Front is what one of a game's own screens is drawn from, and what it asks for.
type Front struct {
	// View has the phase Home outside a room.
	View         ui.View
	Name, Invite string
	Progress     []byte
	Saves        []ui.Saved
	Typing       *Typing
	// Requests is filled in by the screen.
	Requests []Request
}

// Request is a command for the room, or else one of the errands.
type Request struct {
	Errand  Errand     `json:"errand"`
	Text    string     `json:"text"`
	Command ui.Command `json:"command"`
}

// Errand is something that the page or the window does for a screen. Its twin is in web/page/own.js.
type Errand string

// The errands.
const (
	Create     Errand = "create"
	Join       Errand = "join" // Text is a code or a link.
	Quick      Errand = "quick"
	Solo       Errand = "solo"
	Continue   Errand = "continue" // Text is a ui.Saved.ID.
	CopyInvite Errand = "copy"
	Leave      Errand = "leave"
)

// A Shell is the page or the window around a stage.
type Shell interface {
	// Front returns false while none of the game's own screens is to be shown.
	Front() (Front, bool)
	Do(Request)
}

// ownScreen returns the one to draw now, or nil.
func (s *Stage[S, I]) ownScreen() (func(*ebiten.Image, *Front), Front) {
	if s.Shell == nil {
		return nil, Front{}
	}
	front, own := s.Shell.Front()
	if !own {
		return nil, front
	}
	return s.Config.Screens[front.View.Phase], front
}

// showOwn draws one, and then carries out what it asks for. The results lie over the last scene.
func (s *Stage[S, I]) showOwn(screen *ebiten.Image, draw func(*ebiten.Image, *Front), front *Front) {
	if front.View.Phase != ui.Results || !s.show(screen) {
		screen.Clear()
	}
	front.Typing = &s.Reader.Typing
	s.Reader.aside(func() {
		defer s.Trouble.catch("failure.menu")
		draw(screen, front)
	})
	for _, r := range front.Requests {
		s.Shell.Do(r)
	}
}
