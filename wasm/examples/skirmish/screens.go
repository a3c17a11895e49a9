package main

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/play"
)

// code is the room code that is being typed, while entering is set.
var (
	code     []rune
	entering bool
)

func home(screen *ebiten.Image, menu *play.Menu) {
	screen.Fill(night)
	write(screen, "SKIRMISH", image.Pt(width/2, 120), 7, gold)
	wins := winsIn(menu.Progress)
	for k := range kinds {
		ink := play.SeatColor(int(k))
		if k == witch && wins == 0 {
			ink = slate
		}
		drawFigure(screen, k, image.Pt(105+90*int(k), 220), 7, ink)
	}
	boast := fmt.Sprintf("Wins: %d", wins)
	if wins == 0 {
		boast = "Win once to get the witch"
	}
	write(screen, boast, image.Pt(width/2, 285), 2, dust)

	if button(screen, row(330), "Play a friend", amber) {
		menu.Create()
	}
	if button(screen, row(398), "Play the computer", slate) {
		menu.PlayComputer()
	}
	enterCode(screen, menu)
	if len(menu.Saves) > 0 && button(screen, row(534), "Continue the saved match", moss) {
		menu.Continue(menu.Saves[0])
	}
}

func enterCode(screen *ebiten.Image, menu *play.Menu) {
	const shown = 26
	if !entering {
		entering, code = button(screen, row(466), "Join by code", slate), nil
		return
	}
	for _, c := range menu.Typed() {
		switch c {
		case '\b':
			code = code[:max(len(code)-1, 0)]
		case '\n':
			menu.Join(string(code))
		default:
			code = append(code, c)
		}
	}
	entering = !button(screen, row(466), string(code[max(len(code)-shown, 0):])+"_", stone)
}

func lobby(screen *ebiten.Image, menu *play.Menu) {
	view := menu.View
	entering = false
	screen.Fill(night)
	title := "The camp"
	if view.Saved != nil {
		title = "Where you were"
	}
	write(screen, title, image.Pt(width/2, 95), 4, gold)
	if button(screen, row(140), "Copy code "+view.Room, slate) {
		menu.CopyInvite()
	}

	var me ui.Member
	seated, computers := 0, 0
	for _, m := range view.Members {
		if m.ID == view.Me && m.Local == 0 {
			me = m
		}
		if m.Seat < 0 {
			continue
		}
		if seated++; m.Computer {
			computers++
		}
		status := "..."
		if m.Ready {
			status = "ready"
		}
		write(screen, fmt.Sprintf("%-22.22s %5s", m.Name, status), image.Pt(width/2, 245+44*m.Seat), 2, play.SeatColor(m.Seat))
	}
	if more, fewer := halves(row(420)); me.Admin {
		if seated < len(camps) && button(screen, more, "+ Computer", slate) {
			menu.Do(ui.Command{Do: ui.Computers, Value: computers + 1})
		}
		if computers > 0 && button(screen, fewer, "- Computer", slate) {
			menu.Do(ui.Command{Do: ui.Computers, Value: computers - 1})
		}
	}
	switch ready := row(500); {
	case me.Seat < 0 && button(screen, ready, "Take a seat", amber):
		menu.Do(ui.Command{Do: ui.Sit})
	case me.Seat >= 0 && !me.Ready && button(screen, ready, "Ready", amber):
		menu.Do(ui.Command{Do: ui.Ready})
	case me.Seat >= 0 && me.Ready && button(screen, ready, "Not ready", slate):
		menu.Do(ui.Command{Do: ui.Unready})
	}
	writeWrapped(screen, view.Waiting, 595)
}

func writeWrapped(screen *ebiten.Image, text string, top int) {
	const letters = 32
	line := ""
	for word := range strings.FieldsSeq(text) {
		if len(line)+len(word) > letters {
			write(screen, line, image.Pt(width/2, top), 2, dust)
			line, top = "", top+28
		}
		line += word + " "
	}
	write(screen, line, image.Pt(width/2, top), 2, dust)
}

func results(screen *ebiten.Image, menu *play.Menu) {
	fill(screen, image.Rect(0, 60, width, height), night)
	write(screen, fmt.Sprintf("%.17s", menu.View.Verdict), image.Pt(width/2, 150), 4, gold)
	players := slices.Clone(menu.View.Outcome.Players)
	slices.SortStableFunc(players, func(a, b ui.Standing) int { return cmp.Compare(b.Score, a.Score) })
	for i, p := range players {
		write(screen, fmt.Sprintf("%-22.22s %3d", p.Name, p.Score), image.Pt(width/2, 230+40*i), 2, chalk)
	}
	if hand.hasWitch {
		drawFigure(screen, witch, image.Pt(100, 420), 6, gold)
		write(screen, "The witch joins you!", image.Pt(270, 420), 2, gold)
	}
	if button(screen, row(490), "Rematch", amber) {
		menu.Do(ui.Command{Do: ui.Rematch})
	}
	if button(screen, row(558), "Leave", slate) {
		menu.Leave()
	}
}
