//go:build !js

package desktop

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
	"github.com/hindsight-netplay/hindsight/wasm/internal/stage"
)

// shell takes a window into rooms and out of them. It is the window's menu, and the stage.Shell of the game's own screens.
type shell[S, I any] struct {
	ctx   context.Context
	game  netcode.Game[S, I]
	stage *stage.Stage[S, I]
	entry job.Entry
	home  home[S, I]

	// room and menu are nil outside a room.
	room  *peer.Peer[S, I]
	menu  *roomMenu
	front stage.Front
	// solo is set until a match against the computer has been started.
	solo bool
	// note is the last thing to tell the player.
	note string

	// finished takes the end of any work that must not hold up the window. busy counts that.
	finished chan func()
	busy     int
}

// background runs work, and then on the window's goroutine the function that it returns.
func (s *shell[S, I]) background(work func() (then func())) {
	s.busy++
	go func() { s.finished <- work() }()
}

// join blocks, and returns what puts the window into the room.
func (s *shell[S, I]) join(e job.Entry) (enter func(), err error) {
	room, err := entry.Join(s.ctx, s.game, e, nil, peer.Options{Progress: s.home.progress})
	if err != nil {
		return func() { s.note = err.Error() }, err
	}
	invite := entry.InviteForFriends(s.ctx, e, room.Status().Room)
	fmt.Println("Invite:", invite)
	return func() {
		reader := s.stage.Reader
		reader.SendTo(room)
		room.SetRead(reader.Tick)
		s.room, s.stage.Source, s.front.Invite, s.note = room, room, invite, ""
		s.menu = &roomMenu{room: room, invite: invite, lobby: s.game.Lobby, controls: reader.Controls, couch: reader.Devices}
	}, nil
}

// goHome leaves any room, and looks up what the home screen shows.
func (s *shell[S, I]) goHome() {
	room := s.room
	s.room, s.menu, s.stage.Source, s.front = nil, nil, nil, stage.Front{View: ui.View{Phase: ui.Home}, Name: s.entry.Name}
	s.background(func() func() {
		s.leave(room)
		progress, err := s.home.loadProgress(s.ctx, s.entry)
		saves := s.home.saves()
		return func() {
			if s.front.Progress, s.front.Saves = progress, saves; err != nil {
				s.note = err.Error()
			}
		}
	})
}

func (s *shell[S, I]) leave(room *peer.Peer[S, I]) {
	if room == nil {
		return
	}
	if unsent := entry.Leave(room, s.entry); unsent != "" {
		fmt.Println(unsent)
	}
}

// close waits for what is under way, and leaves.
func (s *shell[S, I]) close() {
	for ; s.busy > 0; s.busy-- {
		(<-s.finished)()
	}
	s.leave(s.room)
}

func (s *shell[S, I]) hasHome() bool { return s.stage.Config.Screens[ui.Home] != nil }

// err comes first in each Update.
func (s *shell[S, I]) err() error {
	select {
	case then := <-s.finished:
		s.busy--
		then()
	default:
	}
	if s.menu == nil {
		return nil
	}
	view := s.menu.view()
	if view.Problem != nil && s.hasHome() {
		s.goHome()
		s.note = view.Problem.Text
		return nil
	}
	if view.Phase != s.front.View.Phase {
		s.note = ""
	}
	if view.Phase != s.front.View.Phase || view.OtherProgressAtMs != s.front.View.OtherProgressAtMs {
		s.front.Progress = s.room.Progress()
	}
	if s.front.View, s.front.Name = view, self(view).Name; s.solo && view.Phase == ui.Lobby {
		s.solo = false
		s.menu.do(ui.Command{Do: ui.Computers, Value: max(s.game.MinPlayers-1, 1)})
		s.menu.do(ui.Command{Do: ui.Ready})
	}
	return s.menu.err()
}

// Front implements stage.Shell.
func (s *shell[S, I]) Front() (stage.Front, bool) { return s.front, true }

// Do implements stage.Shell.
func (s *shell[S, I]) Do(r stage.Request) {
	switch {
	case s.menu == nil && s.busy == 0:
		s.enter(r)
	case s.menu == nil:
	case r.Errand == "":
		s.menu.do(r.Command)
	case r.Errand == stage.CopyInvite:
		s.note = words.Say("desktop.invite", "link", s.front.Invite)
		fmt.Println(s.note)
	case r.Errand == stage.Leave && s.hasHome():
		s.goHome()
	}
}

func (s *shell[S, I]) enter(r stage.Request) {
	e := s.entry
	server := entry.Link(e).Server
	e.URL, e.Quick, e.Continue, s.solo = server, r.Errand == stage.Quick, "", r.Errand == stage.Solo
	switch r.Errand {
	case stage.Join:
		link, err := proto.ParseLink(r.Text)
		if err != nil || link.Room == "" {
			s.note = words.Say("desktop.no-code")
			return
		}
		e.URL = proto.Link{Server: cmp.Or(link.Server, server), Room: link.Room}.String()
	case stage.Continue:
		e.Continue = s.home.savePath(r.Text)
	case stage.Create, stage.Quick, stage.Solo:
	default:
		return
	}
	s.note = words.Say("desktop.connecting")
	s.background(func() func() {
		then, _ := s.join(e) // That shows the error.
		return then
	})
}

func (s *shell[S, I]) playing() bool { return s.menu != nil && s.menu.playing() }

func (s *shell[S, I]) ownScreen() bool { return s.stage.Config.Screens[s.front.View.Phase] != nil }

func (s *shell[S, I]) press(key ebiten.Key) {
	switch {
	case s.menu == nil:
	case key == ebiten.KeyF5 && s.game.Saves:
		s.note = s.home.save(s.room)
	case (key == ebiten.KeyF6 || key == ebiten.KeyF7) && s.front.View.OtherProgressAtMs != 0:
		s.menu.do(ui.Command{Do: ui.ChooseProgress, Value: map[ebiten.Key]int{ebiten.KeyF7: 1}[key]})
	case !s.ownScreen():
		s.note = ""
		s.menu.press(key)
	}
}

func (s *shell[S, I]) lines() (lines []string) {
	switch {
	case s.menu == nil:
	case !s.ownScreen():
		lines = s.menu.lines()
	case s.menu.refusal != "":
		lines = append(lines, s.menu.refusal)
	}
	if s.front.View.OtherProgressAtMs != 0 && s.front.View.Phase != ui.Playing {
		lines = append(lines, words.Say("desktop.progress"))
	}
	if s.note != "" {
		lines = append(lines, s.note)
	}
	return lines
}
