package systemtest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// A table is a server, and a folder for the bots that play on it.
type table struct {
	shell
	program string
	server  *server
}

func newTable(t *testing.T, flags ...string) *table {
	t.Helper()
	tb := &table{shell: emptyFolder(t), program: hindsight(t)}
	t.Parallel()
	tb.server = tb.serve(tb.program, append(flags, "--no-page")...)
	return tb
}

type bot struct {
	*testenv.Process
	t *testing.T
}

func (tb *table) bot(link string, flags ...string) bot {
	tb.t.Helper()
	return bot{tb.start(tb.program, append([]string{"bot", link, "--json"}, flags...)...), tb.t}
}

// match starts a bot for each set of flags, in order, in a room that the first creates.
func (tb *table) match(flags ...string) (bots []bot, invite string) {
	tb.t.Helper()
	bots = []bot{tb.bot(tb.server.url, strings.Fields(fmt.Sprint(flags[0], " --players ", len(flags)))...)}
	invite = bots[0].link()
	for _, f := range flags[1:] {
		bots[len(bots)-1].until("the lobby", func(s ui.Status) bool { return s.Phase == ui.Lobby })
		bots = append(bots, tb.bot(invite, strings.Fields(f)...))
	}
	return bots, invite
}

// link returns the invite, which must be the first line.
func (b bot) link() string {
	b.t.Helper()
	b.Await("the link", func() bool { return len(b.Stdout.Lines()) > 0 })
	return parse[struct{ Link string }](b.t, b.Stdout.Lines()[0]).Link
}

// progress returns the latest status that the bot has printed on the way.
func (b bot) progress() ui.Status {
	for _, line := range slices.Backward(b.Stdout.Lines()) {
		var report struct{ Progress *ui.Status }
		if json.Unmarshal([]byte(line), &report) == nil && report.Progress != nil {
			return *report.Progress
		}
	}
	return ui.Status{}
}

func (b bot) until(what string, is func(ui.Status) bool) {
	b.t.Helper()
	b.Await(what, func() bool { return is(b.progress()) })
}

// result waits for the bot to finish, and returns its last line.
func (b bot) result() ui.Status {
	b.t.Helper()
	b.Succeed()
	lines := b.Stdout.Lines()
	return parse[ui.Status](b.t, lines[len(lines)-1])
}

// playOn waits until bots that count so many players have all confirmed a frame
// still to come, and compares their checksums.
func playOn(t *testing.T, players int, bots ...bot) {
	t.Helper()
	for _, b := range bots {
		b.until(fmt.Sprint(players, " players"), func(s ui.Status) bool { return s.Phase == ui.Playing && s.Players == players })
	}
	frame := (bots[0].progress().Frame/60 + 2) * 60
	var statuses []ui.Status
	for _, b := range bots {
		b.until(fmt.Sprint("frame ", frame), func(s ui.Status) bool { return s.Checksums[frame] != "" })
		statuses = append(statuses, b.progress())
	}
	agree(t, frame, statuses...)
}

// agree demands a checksum of one frame from all, and compares all that they have.
func agree(t *testing.T, frame netcode.Tick, statuses ...ui.Status) {
	t.Helper()
	known := maps.Clone(statuses[0].Checksums)
	for _, s := range statuses {
		if s.Checksums[frame] == "" {
			t.Errorf("seat %d has no checksum of frame %d", s.Seat, frame)
		}
		for frame, sum := range s.Checksums {
			if other, ok := known[frame]; ok && other != sum {
				t.Errorf("frame %d has the checksums %s and %s", frame, other, sum)
			}
		}
	}
}

func results(bots []bot) (statuses []ui.Status) {
	for _, b := range bots {
		statuses = append(statuses, b.result())
	}
	return statuses
}

func TestBotsAgree(t *testing.T) {
	t.Parallel()
	for _, players := range []int{2, 4} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			flags := slices.Repeat([]string{"--frames 360"}, players)
			flags[1] += " --lag 100ms --loss 0.05"
			bots, _ := newTable(t).match(flags...)
			statuses := results(bots)
			agree(t, 300, statuses...)
			for seat, s := range statuses {
				direct := !slices.ContainsFunc(s.Peers, func(p ui.Peer) bool { return p.Route != ui.Direct })
				if s.Seat != seat || s.Players != players || s.Confirmed < 360 || s.Desyncs != 0 ||
					s.Admin != (seat == 0) || s.Setup != statuses[0].Setup || len(s.Peers) != players-1 || !direct {
					t.Errorf("bot %d ended with %+v", seat, s)
				}
			}
			if statuses[1].Rollbacks == 0 {
				t.Error("the lagging bot never rolled back")
			}
		})
	}
}

func TestOneBotPlaysSeveralSeats(t *testing.T) {
	tb := newTable(t)
	flags := []string{"--local", "2", "--players", "4", "--frames", "180"}
	first := tb.bot(tb.server.url, flags...)
	second := tb.bot(first.link(), flags...)
	a, b := first.result(), second.result()
	if agree(t, 120, a, b); a.Players != 4 || len(a.Peers) != 1 {
		t.Errorf("the first bot ended with %+v", a)
	}
}

func TestCorruptionIsRepairedQuietly(t *testing.T) {
	tb := newTable(t)
	bots, _ := tb.match("--frames 300", "--frames 300 --corrupt-at 100 --report desync.json --record match.replay --verbose")
	statuses := results(bots)
	agree(t, 240, statuses...)
	if s := statuses[1]; s.Desyncs != 1 || s.Resyncs != 0 || strings.Contains(bots[0].Stdout.String(), `"paused"`) {
		t.Errorf("the match paused, or the damaged bot ended with %+v", s)
	}
	if said := bots[1].Stdout.String(); strings.Count(said, "repair: voted") != 1 || strings.Contains(bots[0].Stdout.String(), `"trace"`) {
		t.Errorf("the trace should have one vote, and come only with --verbose:\n%s", said)
	}
	if report := read(t, tb.dir, "desync.json"); !json.Valid(report) {
		t.Errorf("the report is %q", report)
	}
	tb.run(tb.program, "replay", "verify", "match.replay")
}

func TestSecondCorruptionBringsAnAdminResync(t *testing.T) {
	tb := newTable(t)
	bots, _ := tb.match("--frames 360 --record match.replay", "--frames 360 --corrupt-at 60,180")
	statuses := results(bots)
	agree(t, 300, statuses...)
	for _, s := range statuses {
		if s.Resyncs != 1 || s.Phase != ui.Playing {
			t.Errorf("seat %d ended with %+v", s.Seat, s)
		}
	}
	tb.run(tb.program, "replay", "verify", "match.replay")
}

func TestKilledPlayerIsLeftBehindAndComesBack(t *testing.T) {
	t.Parallel()
	for name, victim := range map[string]int{"the admin": 0, "a guest": 2} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t)
			flags := make([]string, 3)
			flags[victim] = "--resume seat"
			bots, invite := tb.match(flags...)
			playOn(t, 3, bots...)

			bots[victim].Kill()
			survivors := slices.Delete(slices.Clone(bots), victim, victim+1)
			playOn(t, 2, survivors...)
			if !survivors[0].progress().Admin {
				t.Error("the lowest surviving seat is not the admin")
			}

			back := tb.bot(invite, "--resume", "seat")
			playOn(t, 3, append(survivors, back)...)
			if seat := back.progress().Seat; seat != victim {
				t.Errorf("the bot came back to seat %d", seat)
			}
		})
	}
}

func TestKilledServerDoesNotStopTheMatch(t *testing.T) {
	tb := newTable(t)
	bots, invite := tb.match("", "")
	playOn(t, 2, bots...)

	tb.server.Kill()
	playOn(t, 2, bots...)
	tb.serve(tb.program, "--no-page", "--listen", strings.Trim(strings.TrimPrefix(tb.server.url, "http:"), "/"))
	spectator := tb.bot(invite, "--spectate")
	playOn(t, 2, append(bots, spectator)...)

	testenv.Check(t, bots[0].Cmd.Process.Signal(os.Interrupt))
	if s := bots[0].result(); s.Phase != ui.Playing || strings.Contains(bots[0].Stdout.String(), `"paused"`) {
		t.Errorf("the match paused, or the interrupted bot ended with %+v", s)
	}
	if seat := spectator.progress().Seat; seat != -1 {
		t.Errorf("the spectator has seat %d", seat)
	}
}

func TestBotRegistersAndLogsIn(t *testing.T) {
	tb := newTable(t, "--secret", "sesame", "--no-guests")
	url, account := tb.server.url, []string{"--secret", "sesame", "--name", "Grace", "--password", "correct horse"}
	contains(t, tb.refuse(tb.program, "bot", url), "--secret")
	contains(t, tb.refuse(tb.program, "bot", url, "--secret", "sesame"), "--name")

	invite := tb.bot(url, append(account, "--register")...).link()
	guest := tb.bot(invite, append(account, "--frames", "1")...)
	if s := guest.result(); len(s.Peers) != 1 || s.Peers[0].Name != "Grace" {
		t.Errorf("the guest ended with %+v", s)
	}
}

func TestMistakesGetOneLineThatNamesThem(t *testing.T) {
	tb := newTable(t)
	write(t, tb.dir+"/notes.txt", []byte("my own notes, not a token"))
	for args, want := range map[string]string{
		"bot http://127.0.0.1:1":                      "can't be reached",
		"bot ACFH-JKMQ-RTWX":                          "whole link",
		"bot URL#ACFH-JKMQ-RTWX":                      "no such room",
		"bot URL --players 9":                         "--players",
		"bot URL --local 9":                           "--local",
		"bot URL --loss 5":                            "0.05",
		"bot URL --corrupt-at soon":                   "--corrupt-at",
		"bot URL --record missing/match.replay":       "can't be written",
		"bot URL --resume notes.txt":                  "something other",
		"bot URL --resume .":                          "not a plain file",
		"bot URL --record both --report both":         "the same file",
		"bot URL --save match.save":                   "Game.Saves",
		"bot URL --continue notes.txt":                "not a saved match",
		"sim -players 3":                              "write --players",
		"sim --palyers 3":                             `"--players"`,
		"replay verify .":                             "name a replay",
		"bot URL --register":                          "--name",
		"bot URL --game ./nowhere":                    "no folder",
		"sim --players 9":                             "players",
		"sim --loss 5":                                "0.05",
		"sim --loss NaN":                              "give it a number",
		"sim --rtt 100":                               "--rtt",
		"replay verify missing.replay":                "missing.replay",
		"build . --out site --server gopher://x":      "--server",
		"build ROOT/netcode --out site --server URL":  "main package",
		"sim --game ROOT/cmd/hindsight/internal/dist": "not a game",
	} {
		args = strings.NewReplacer("URL", tb.server.url, "ROOT", root).Replace(args)
		contains(t, tb.refuse(tb.program, strings.Fields(args)...), want)
	}
}

func TestBotsSaveAMatchAndContinueItOnAnotherServer(t *testing.T) {
	tb := newTable(t)
	game := "--game=" + filepath.Join(root, "wasm", "examples", "skirmish")
	bots, _ := tb.match(game+" --name Ann --frames 90", game+" --name Ben --frames 80 --save two.save")
	results(bots)
	contains(t, tb.refuse(tb.program, "bot", tb.server.url, "--continue", "two.save"), `"skirmish/1"`)

	tb.server = tb.serve(tb.program, "--no-page", "--data", "elsewhere")
	bots, _ = tb.match(game+" --name Ben --continue two.save --frames 60 --record rest.replay", game+" --name Ann --frames 60")
	if s := results(bots); s[0].Seat != 1 || s[1].Seat != 0 || s[0].Desyncs > 0 {
		t.Errorf("they ended with %+v", s)
	}
	if v := parse[verdict](t, tb.run(tb.program, "replay", "verify", game, "--json", "rest.replay")); !v.Continued || !slices.Equal(v.Players, []string{"Ann", "Ben"}) {
		t.Errorf("the verdict is %+v", v)
	}
}
