package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/internal/rig"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/peer"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/entry"
)

func checkBot(b job.Bot, maxPlayers int, saves bool) error {
	switch {
	case b.Save != "" && !saves:
		return errors.New("--save needs a game whose matches can be saved, and this one does not set Game.Saves")
	case b.Players < 0 || b.Players > maxPlayers:
		return fmt.Errorf("--players is %d, and this game seats from 1 to %d", b.Players, maxPlayers)
	case b.Local < 0 || b.Local > maxPlayers:
		return fmt.Errorf("--local is %d, and this game seats from 1 to %d", b.Local, maxPlayers)
	case b.Frames < 0 || b.Matches < 0 || b.Lag < 0:
		return errors.New("--frames, --matches and --lag can't be negative")
	case b.Record != "" && (b.Record == b.Report || b.Record == b.Save || b.Record == b.Continue), b.Report != "" && (b.Report == b.Save || b.Report == b.Continue):
		return errors.New("--record or --report names the same file as another flag: give each its own")
	}
	for _, frame := range b.CorruptAt {
		if frame < 0 {
			return fmt.Errorf("--corrupt-at has the frame %d, and frames start at 0", frame)
		}
	}
	return cmp.Or(checkLoss(b.Loss), job.CheckDestination(b.Record), job.CheckDestination(b.Report), job.CheckDestination(b.Save))
}

func checkLoss(loss float64) error {
	if loss >= 0 && loss < 1 {
		return nil
	}
	return fmt.Errorf("--loss is %g, and must be a fraction below 1: write 5%% as 0.05", loss)
}

// bot is a [job.Bot] at work.
type bot[S, I any] struct {
	job.Bot
	printer
	room *peer.Peer[S, I]

	status       ui.Status
	loadingSince time.Time
	reported     time.Time
	// noticed and traced are the numbers of the last notice and line of the trace printed.
	noticed, traced int
	warning         string
	// finished is the last match that was counted in matches.
	finished, matches int
	// earlier counts the confirmed frames of past matches.
	earlier int
	// between is set from the end of a match until the next one resets the status.
	between bool
	// ran is the status when the match last ran.
	ran ui.Status

	pressed   ui.Action
	pressedAt time.Time
}

func runBot[S, I any](ctx context.Context, game netcode.Game[S, I], options job.Bot, p printer) error {
	if err := checkBot(options, game.MaxPlayers, game.Saves); err != nil {
		return err
	}
	rigged := &rig.Rig{CorruptAt: options.CorruptAt}
	room, err := joinTogether(rigged.Context(ctx), game, options, peer.Options{NoWebRTC: options.NoWebRTC})
	if err != nil {
		return err
	}
	room.Autoplay(true)
	rigged.Degrade(options.Lag, options.Loss)
	if link := entry.Link(options.Entry); link.Room == "" {
		link.Room = room.Status().Room
		p.object(map[string]string{"link": link.String()})
	}
	b := &bot[S, I]{Bot: options, printer: p, room: room, finished: -1}
	err = errors.Join(b.play(ctx), b.save(), b.saveMatch())
	b.linger(ctx)
	if unsent := entry.Leave(room, options.Entry); unsent != "" {
		p.aside("notice", unsent)
	}
	b.printTrace()
	p.object(b.status)
	return err
}

// joinTogether asks for a seat only once the room knows of all the bot's players, since a running
// match would not wait for them.
func joinTogether[S, I any](ctx context.Context, game netcode.Game[S, I], b job.Bot, opts peer.Options) (*peer.Peer[S, I], error) {
	e := b.Entry
	e.Spectate = e.Spectate || b.Local > 1
	room, err := entry.Join(ctx, game, e, game.Computer, opts)
	if err != nil {
		return nil, err
	}
	for local := 1; local < b.Local; local++ {
		err = cmp.Or(err, room.Do(ui.Command{Do: ui.AddLocal, Local: local}))
	}
	if e.Spectate != b.Spectate {
		err = cmp.Or(err, room.Do(ui.Command{Do: ui.Sit}))
	}
	if err != nil {
		room.Leave()
	}
	return room, err
}

// play returns when the bot is done, interrupted, or put out of the room.
func (b *bot[S, I]) play(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			b.status = b.room.Status()
			return nil
		case <-b.room.Changed():
		}
		b.printTrace()
		view := b.room.View()
		if err := b.observe(view, b.room.Status()); err != nil {
			return err
		}
		switch {
		case view.Problem != nil:
			return view.Problem
		case b.Frames > 0 && b.earlier+int(b.status.Confirmed) >= b.Frames, b.Matches > 0 && b.matches >= b.Matches:
			return nil
		}
		b.press(b.choose(view))
	}
}

// press gives the room time to answer before it presses a button again. Each command
// counts as a change, so the bot would otherwise spin until the answer came.
func (b *bot[S, I]) press(action ui.Action) {
	const again = 200 * time.Millisecond
	if action != "" && (action != b.pressed || time.Since(b.pressedAt) >= again) {
		b.pressed, b.pressedAt = action, time.Now()
		_ = b.room.Do(ui.Command{Do: action}) // If the room has moved on, so will the bot.
	}
}

func (b *bot[S, I]) observe(view ui.View, status ui.Status) error {
	const patience = 2 * time.Second // Then it says what keeps it out.
	before := b.status
	b.status = status
	if b.between && status.Confirmed < before.Confirmed {
		b.earlier, b.between = b.earlier+int(before.Confirmed), false
	}
	switch status.Phase {
	case ui.Playing:
		b.ran, b.between = status, false
	case ui.Lobby, ui.Results:
		b.between = true
	}
	for _, notice := range view.Notices {
		if notice.Number > b.noticed {
			b.noticed = notice.Number
			b.aside("notice", notice.Text)
		}
	}
	if view.Phase != ui.Loading || before.Phase != ui.Loading {
		b.loadingSince = time.Now()
	} else if time.Since(b.loadingSince) > patience && view.Progress == 0 {
		view.Warning = view.Waiting
	}
	if view.OtherProgressAtMs != 0 {
		view.Warning = cmp.Or(view.Warning, "This player's progress was also changed elsewhere. The later copy counts, and the other is set aside.")
	}
	if view.Warning != b.warning && view.Warning != "" {
		b.aside("notice", view.Warning)
	}
	b.warning = view.Warning
	if changed := status.Phase != before.Phase; b.json && (changed || time.Since(b.reported) >= time.Second) {
		b.reported = time.Now()
		b.object(map[string]ui.Status{"progress": status})
	} else if changed {
		b.aside("notice", "Phase: "+string(status.Phase))
	}
	if view.Phase != ui.Results || view.Outcome == nil || view.Outcome.Match == b.finished {
		return nil
	}
	b.finished = view.Outcome.Match
	b.matches++
	if b.json {
		b.object(map[string]*ui.Outcome{"outcome": view.Outcome})
	} else {
		b.aside("notice", fmt.Sprintf("Result: %q", view.Verdict))
	}
	return b.save()
}

func (b *bot[S, I]) printTrace() {
	if !b.Verbose {
		return
	}
	for _, line := range b.room.Trace() {
		first, _, _ := strings.Cut(line, " ")
		if number, _ := strconv.Atoi(first); number > b.traced {
			b.traced = number
			b.aside("trace", line)
		}
	}
}

// choose returns the button to press, if any.
func (b *bot[S, I]) choose(view ui.View) ui.Action {
	if view.Choosing {
		return ui.Ready
	}
	switch view.Phase {
	case ui.Lobby:
		for _, member := range view.Members {
			if member.ID == view.Me && member.Seat >= 0 && !member.Ready && (b.matches > 0 || b.status.Players >= b.Players) {
				return ui.Ready
			}
		}
	case ui.Paused:
		// A pause that a person asked for is theirs to end, unless they may have left.
		if view.Pause != nil && view.Pause.CanResume && (b.status.Resyncs != b.ran.Resyncs || b.status.Players != b.ran.Players) {
			return ui.Resume
		}
	case ui.Results:
		if b.status.Seat < 0 {
			return ui.ToLobby
		}
		return ui.Rematch
	}
	return ""
}

func (b *bot[S, I]) save() error {
	for path, contents := range map[string]func() []byte{b.Record: b.room.Replay, b.Report: b.room.DesyncReport} {
		if path == "" {
			continue
		}
		if data := contents(); data != nil {
			if err := job.WriteFile(path, data, 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bot[S, I]) saveMatch() error {
	if b.Save == "" {
		return nil
	}
	data, err := b.room.Save()
	if err != nil {
		return fmt.Errorf("%s is left as it was: %w", b.Save, err)
	}
	return job.WriteFile(b.Save, data, 0o644)
}

// linger plays on for a moment, so that other bots that were told to stop at the
// same frame reach it with everyone present.
func (b *bot[S, I]) linger(ctx context.Context) {
	if b.status.Phase != ui.Playing {
		return
	}
	select {
	case <-time.After(600*time.Millisecond + b.Lag):
	case <-ctx.Done():
	}
}
