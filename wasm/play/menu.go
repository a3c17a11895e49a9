package play

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// Screens are those that a game draws itself. The page, or the desktop window, shows any that is nil,
// and always errors, the login and the chat.
//
// Each is called once for each refresh of the display, reads the player by Ebitengine's own input,
// and paints. Home and Lobby get a cleared screen, and Results the match's last scene.
type Screens struct {
	Home, Lobby, Results func(screen *ebiten.Image, menu *Menu)
}

// Menu is what one of the [Screens] shows, and what it can ask for. It is valid only during that
// call, after which the requests are carried out. The player is told of any that is refused.
type Menu struct {
	// View is the room's. On the home screen it has only its phase.
	View ui.View
	// Name is the player's, or empty if the server will pick one. Invite is the room's link.
	Name, Invite string
	// Progress is what the player has kept, if the game has [netcode.Game.Progress].
	Progress []byte
	// Saves has the matches that are saved on this machine, the latest first.
	Saves []ui.Saved

	front *stage.Front
}

func (m *Menu) ask(errand stage.Errand, text string) {
	m.front.Requests = append(m.front.Requests, stage.Request{Errand: errand, Text: text})
}

// Do sends the room a command, such as [ui.Ready], [ui.Choose] or [ui.Rematch].
func (m *Menu) Do(command ui.Command) {
	m.front.Requests = append(m.front.Requests, stage.Request{Command: command})
}

// Create opens a room.
func (m *Menu) Create() { m.ask(stage.Create, "") }

// Join enters the room with a code or a link, as the player has typed it.
func (m *Menu) Join(code string) { m.ask(stage.Join, code) }

// QuickMatch looks for a stranger to play.
func (m *Menu) QuickMatch() { m.ask(stage.Quick, "") }

// PlayComputer starts a match against as few computer players as the game allows.
func (m *Menu) PlayComputer() { m.ask(stage.Solo, "") }

// Continue opens a room that continues one of Saves.
func (m *Menu) Continue(saved ui.Saved) { m.ask(stage.Continue, saved.ID) }

// CopyInvite puts the invite on the clipboard. A desktop window prints it instead.
func (m *Menu) CopyInvite() { m.ask(stage.CopyInvite, "") }

// Leave leaves the room.
func (m *Menu) Leave() { m.ask(stage.Leave, "") }

// Typed is [Reading.Typed] for a screen.
func (m *Menu) Typed() string { return m.front.Typing.Take() }

func (s Screens) staged() map[ui.Phase]func(*ebiten.Image, *stage.Front) {
	staged := map[ui.Phase]func(*ebiten.Image, *stage.Front){}
	for phase, draw := range map[ui.Phase]func(*ebiten.Image, *Menu){ui.Home: s.Home, ui.Lobby: s.Lobby, ui.Results: s.Results} {
		if draw != nil {
			staged[phase] = func(screen *ebiten.Image, f *stage.Front) {
				draw(screen, &Menu{View: f.View, Name: f.Name, Invite: f.Invite, Progress: f.Progress, Saves: f.Saves, front: f})
			}
		}
	}
	return staged
}
