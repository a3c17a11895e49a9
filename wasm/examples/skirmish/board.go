package main

import (
	"fmt"
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

var (
	pointer = &play.Pointer{Label: "Point", Keys: []play.Cross{play.Arrows}, Gamepad: play.LeftStick}
	press   = &play.Button{
		Label: "Choose", Mouse: []ebiten.MouseButton{ebiten.MouseButtonLeft}, Keys: []ebiten.Key{ebiten.KeySpace},
		Gamepad: []ebiten.StandardGamepadButton{ebiten.StandardGamepadButtonRightBottom}, NoTouch: true,
	}
)

// hand is what this player is in the middle of. The rules know nothing of it.
var hand = struct {
	at     image.Point
	squad  squad
	picked *square
	// flash is the last capture, and flashEnd the frame until which it shows.
	flash    square
	flashEnd netcode.Tick
	// hasWitch is set once it is certain that they have earned her in this match.
	hasWitch bool
}{squad: squad{[squadSize]kind{guard, rider, tower}}}

var (
	kindNames = [kinds]string{"Guard", "Rider", "Tower", "Witch"}
	march     = row(470)
)

func (q square) place() image.Rectangle {
	const pixels, left, top = 74, 18, 150
	return image.Rect(1, 1, pixels-1, pixels-1).Add(image.Pt(left+pixels*int(q.X), top+pixels*int(q.Y)))
}

// card returns the place of one member of the squad that is being chosen.
func card(i int) image.Rectangle { return image.Rect(0, 0, 130, 170).Add(image.Pt(35+140*i, 250)) }

func squares(yield func(square) bool) {
	for i := range int8(side * side) {
		if !yield(square{i % side, i / side}) {
			return
		}
	}
}

// read turns presses into commands.
func read(r *play.Reading, s *state, seat int) noInput {
	at, _ := r.Point(pointer)
	hand.at = image.Pt(int(at.X), int(at.Y))
	if !r.Pressed(press) || !toMove(s, seat) {
		return noInput{}
	}
	if command := pressed(s, seat); command != nil {
		_, _ = r.Send(command) // These are too small and too few to be refused, and the rules ignore one that comes twice.
	}
	return noInput{}
}

// pressed returns the command that a press completes, or nil.
func pressed(s *state, seat int) any {
	if s.mustering() {
		for i := range hand.squad.Kinds {
			k := &hand.squad.Kinds[i]
			if hand.at.In(card(i)) {
				*k++
			}
			if !s.mayBring(seat, *k) {
				*k = guard
			}
		}
		if hand.at.In(march) {
			return hand.squad
		}
		return nil
	}
	from := hand.picked
	hand.picked = nil
	for q := range squares {
		if i := s.unitAt(q); !hand.at.In(q.place()) {
			continue
		} else if i >= 0 && int(s.Units[i].Seat) == seat {
			hand.picked = &q
		} else if from != nil && slices.Contains(s.moves(seat), move{*from, q}) {
			return move{*from, q}
		}
	}
	return nil
}

func draw(screen *ebiten.Image, scene *ui.Scene[state]) {
	s := scene.State
	for _, e := range scene.Events { // A flash does no harm if it proves false.
		hand.flash, hand.flashEnd = square{int8(e.X), int8(e.Y)}, scene.Frame+tickRate/3
	}
	for _, e := range scene.Announced { // A prize would.
		hand.hasWitch = hand.hasWitch || e.Kind == unlocked && e.Seat == scene.Seat
	}
	screen.Fill(night)
	for seat, name := range scene.Names {
		at := image.Pt(130+220*(seat%2), 84+34*(seat/2))
		write(screen, fmt.Sprintf("%.11s %d", name, s.Points[seat]), at, 2, play.SeatColor(seat))
	}
	if s.mustering() && scene.Seat >= 0 && toMove(s, scene.Seat) {
		drawSquad(screen, scene.Seat)
	} else {
		drawBoard(screen, scene)
	}
	if hand.at != (image.Point{}) && scene.Seat >= 0 {
		fill(screen, image.Rect(-3, -3, 3, 3).Add(hand.at), chalk)
	}
}

func drawSquad(screen *ebiten.Image, seat int) {
	hand.hasWitch = false
	write(screen, "Choose your squad", image.Pt(width/2, 180), 3, chalk)
	write(screen, "Press a card to change it", image.Pt(width/2, 220), 2, dust)
	for i, k := range hand.squad.Kinds {
		fill(screen, card(i), slate)
		drawFigure(screen, k, middle(card(i)).Sub(image.Pt(0, 20)), 9, play.SeatColor(seat))
		write(screen, kindNames[k], middle(card(i)).Add(image.Pt(0, 55)), 2, chalk)
	}
	label(screen, march, "March", amber)
}

func drawBoard(screen *ebiten.Image, scene *ui.Scene[state]) {
	s := scene.State
	for q := range squares {
		ground := slate
		if q.inMiddle() {
			ground = moss
		} else if (q.X+q.Y)%2 == 0 {
			ground = stone
		}
		switch {
		case q == hand.flash && scene.Frame < hand.flashEnd && scene.Frame+tickRate > hand.flashEnd:
			fill(screen, q.place(), chalk)
		case hand.picked != nil && slices.Contains(s.moves(scene.Seat), move{*hand.picked, q}):
			fill(screen, q.place(), gold)
		case s.Turns > 0 && (q == s.Last.From || q == s.Last.To):
			fill(screen, q.place(), dust)
		default:
			fill(screen, q.place(), ground)
		}
		fill(screen, q.place().Inset(3), ground)
	}
	for _, u := range s.Units {
		drawFigure(screen, u.Kind, middle(u.At.place()), 6, play.SeatColor(int(u.Seat)))
	}
	prompt := fmt.Sprintf("%.20s to move", scene.Names[s.Turn])
	if s.mustering() {
		prompt = "Waiting for the other squads"
	} else if s.Turn == scene.Seat {
		prompt = "Your move"
	}
	write(screen, prompt, image.Pt(width/2, 620), 2, chalk)
	write(screen, "Capture, or hold the hill. 10 wins", image.Pt(width/2, 654), 2, dust)
}
