package main

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/signal"
)

// The fixture is as the first release writes a database, except that its logins
// last a thousand years. Never write it again: every later version must open it.
func TestDatabaseOfVersion1(t *testing.T) {
	holdsVersion1(t, serve(t, restore(t, "testdata/version1.db")))
}

func TestCopyIntoPostgres(t *testing.T) {
	t.Parallel()
	data, url := restore(t, "testdata/version1.db"), testenv.StartPostgres(t).NewDatabase(t)
	running := serve(t, data)
	fails(t, hindsight("copy", "--data", data, "--database", url), "stop it first")
	fails(t, serveCommand(data), "a server is running", "--database")
	running.Kill()
	fails(t, hindsight("copy", "--data", data), "--database")
	succeeds(t, hindsight("copy", "--data", data, "--database", url))
	fails(t, hindsight("copy", "--data", data, "--database", url), "copy into a new one")
	fails(t, hindsight("users", "--data", data, "--database", url, "list"), "give only one")
	fails(t, hindsight("backup", "--database", url, "copy.db"), "pg_dump")
	if got, want := succeeds(t, hindsight("users", "--database", url, "list", "--json")), succeeds(t, hindsight("users", "--data", data, "list", "--json")); got != want {
		t.Errorf("PostgreSQL has\n%sand the folder\n%s", got, want)
	}
	holdsVersion1(t, serve(t, t.TempDir(), "--database", url))
}

func holdsVersion1(t *testing.T, s server) {
	const playing, waiting, loginToken = "33Y6-FWCH-XMWJ", "6HAJ-H96Q-3RYM", "YBMYX7I44UGMFSTT52AMDMLWMR"
	back := visit(t, s.url+"#"+playing)
	if who, err := back.Login(t.Context(), "ZOE\u0308", password); err != nil || who.Name != "Zoë" || !who.Operator {
		t.Fatalf("logged in as %+v, %v", who, err)
	}
	joined := back.join("the token of the admin")
	room := back.await(func(m proto.Live) bool { return m.Room != nil }).Room
	if joined.ID != 1 || !room.Locked || !room.Term.Playing || room.Term.Admin != 1 || len(room.Term.Seats) != 2 || room.Members[1].Name != "Bob" {
		t.Errorf("came back as member %d of %+v", joined.ID, room)
	}

	resumed := func(code string) visitor {
		v := visit(t, s.url+"#"+code)
		_, err := v.Resume(t.Context(), loginToken)
		testenv.Check(t, err)
		return v
	}
	resumed(waiting).join("the token of the one who waits")
	stranger := resumed("")
	stranger.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: rand.Text(), Life: 1, Quick: true}})
	if got := stranger.await(func(m proto.Live) bool { return m.Joined != nil }).Joined; got.Code != waiting || got.ID != 2 {
		t.Errorf("a quick match led to %+v", got)
	}

	rude := visit(t, s.url)
	_, err := rude.Login(t.Context(), "Rude", password)
	testenv.Check(t, err)
	for v, want := range map[visitor]proto.Code{rude: proto.Banned, visit(t, s.url).asGuest(): proto.Banned, resumed(playing): proto.Kicked} {
		v.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: "the token of the kicked", Life: 1}})
		testenv.Eventually(t, "the refusal "+string(want), func() bool { return codeOf(v.Err()) == want })
	}
}

// Likewise for the second release. The SQL is from pg_dump, without the row of the node that wrote it.
func TestDatabasesOfVersion2(t *testing.T) {
	t.Parallel()
	openEveryWay(t, "testdata/version2",
		version2{deciding: "Q3Q7-QWCH-M9JQ", public: "99XC-HRAA-69XH", loginToken: "VDC4HNJR4TUSUNP3UNBBOOTZPT"}.isHeld,
		version2{deciding: "RQRR-JJ6R-MH3X", public: "FMW6-MY6R-CF7K", loginToken: "4ZHEZPUYXHXC2R25GMXGBMABK6"}.isHeld)
}

// openEveryWay checks a pair of fixtures, and the one for SQLite again after a copy into PostgreSQL.
func openEveryWay(t *testing.T, name string, inSQLite, inPostgres func(t *testing.T, data string, flags ...string)) {
	postgres := testenv.StartPostgres(t)
	t.Run("SQLite", func(t *testing.T) { inSQLite(t, restore(t, name+".db")) })
	t.Run("copied", func(t *testing.T) {
		url := postgres.NewDatabase(t)
		succeeds(t, hindsight("copy", "--data", restore(t, name+".db"), "--database", url))
		inSQLite(t, t.TempDir(), "--database", url)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		url := postgres.NewDatabase(t)
		succeeds(t, exec.Command(testenv.Need(t, "psql", "install Debian's postgresql"), "-v", "ON_ERROR_STOP=1", "-f", name+".sql", url))
		inPostgres(t, t.TempDir(), "--database", url)
	})
}

// version2 is a fixture with an agreed and a disputed result that the host has yet to get, a room that
// waits for Bob's report of a third, which the upgrade closes, and a public room from which a device was kicked.
type version2 struct{ deciding, public, loginToken string }

func (f version2) isHeld(t *testing.T, data string, flags ...string) {
	site := newPostbox(t, "127.0.0.1")
	s := serve(t, data, append(flags, site.flags...)...)

	visit(t, s.url+"#"+f.deciding).asGuest().join("the token of the guest")
	winner := signal.Standing{Member: 1, Name: "Zoë", Account: 1, Won: true, Score: 3, Team: "Red"}
	testenv.Eventually(t, "the three results", func() bool {
		var won, disputed, lost bool
		for _, r := range site.results() {
			won = won || r.Agreed && r.Outcome.Players[0] == winner && r.Outcome.Players[2].Name == "Cy" && r.Outcome.Headline == "Well played"
			disputed = disputed || len(r.Versions) == 2
			lost = lost || r.Agreed && r.Room == f.deciding
		}
		return won && disputed && lost
	})

	_, err := s.login("Zoë", password)
	testenv.Check(t, err)
	zoe := visit(t, s.url+"#"+f.public)
	_, err = zoe.Resume(t.Context(), f.loginToken)
	testenv.Check(t, err)
	if h, err := zoe.History(t.Context(), "test/1"); err != nil || h.Wins != 1 || h.Losses != 1 || len(h.Matches) != 3 {
		t.Errorf("her history is %+v, %v", h, err)
	}
	joined := zoe.join("the token of the admin")
	if room := zoe.await(func(m proto.Live) bool { return m.Room != nil }).Room; joined.ID != 1 || !room.Public {
		t.Errorf("came back as member %d of %+v", joined.ID, room)
	}
	rude := visit(t, s.url+"#"+f.public).asGuest()
	rude.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: rand.Text(), Life: 1, Device: "the kicked device"}})
	testenv.Eventually(t, "the refusal", func() bool { return codeOf(rude.Err()) == proto.Kicked })
}

// Likewise for the third. Ann's best score was added by SQL, and keeps her replay from expiring.
func TestDatabasesOfVersion3(t *testing.T) {
	t.Parallel()
	openEveryWay(t, "testdata/version3", version3{listed: "HXM3-JC49-FMQX"}.isHeld, version3{listed: "QKWQ-6HFJ-33AT"}.isHeld)
}

// version3 is a fixture in which a site's member has twice beaten another. One match is verified, and the other
// waits for the referee. Zoë has progress, and a public room with its copy, in which she has muted and reported someone.
type version3 struct{ listed string }

func (f version3) isHeld(t *testing.T, data string, flags ...string) {
	site := newPostbox(t, "127.0.0.1")
	s := serve(t, data, slices.Concat(flags, site.flags, []string{"--login-secret", loginSecret, "--operator-secret", password})...)
	holdsLadder(t, s, site)

	zoe := visit(t, s.url+"#"+f.listed)
	_, err := zoe.Login(t.Context(), "Zoë", password)
	testenv.Check(t, err)
	reply, err := zoe.Ask(t.Context(), proto.Request{Do: proto.Keep, Game: "test/2"})
	if err != nil || reply.Progress.Version != 2 || string(reply.Progress.Data) != "\x00\xffunlocked" {
		t.Errorf("her progress is %+v, %v", reply, err)
	}
	zoe.Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: "the token of the admin", Life: 2}})
	if lines := zoe.await(func(m proto.Live) bool { return m.Chat != nil }).Chat.Lines; len(lines) != 1 || lines[0].Text != "Rude" {
		t.Errorf("the chat is %+v", lines)
	}
	zoe.Send(proto.Live{Fetch: true})
	if got := zoe.await(func(m proto.Live) bool { return m.Snapshot != nil }).Snapshot.Data; string(got) != "the lobby" {
		t.Errorf("the room's copy is %q", got)
	}
	visit(t, s.url+"#"+f.listed).asGuest().Send(proto.Live{Join: &proto.Join{Game: "test/1", Token: rand.Text(), Life: 1, Device: "the muted device"}})
	zoe.await(func(m proto.Live) bool { return m.Mute != nil && m.Mute.On && m.Mute.Member == 3 })

	operator := visit(t, s.url)
	_, err = operator.Elevate(t.Context(), password)
	testenv.Check(t, err)
	reply, err = operator.Ask(t.Context(), proto.Request{Do: proto.Inspect})
	if err != nil || !strings.Contains(fmt.Sprint(reply.Overview), "by:Zoë") {
		t.Errorf("the operator reads %+v, %v", reply, err)
	}
}

func holdsLadder(t *testing.T, s server, site *postbox) {
	testenv.Eventually(t, "the two results", func() bool { return len(site.results()) == 2 })
	for _, r := range site.results() {
		if !r.Verified || r.Room != "final" || r.Members[0].Subject != "id of Ann" || r.Members[0].Fate != "won" {
			t.Errorf("got %+v", r)
		}
	}
	var ladder struct {
		Ratings proto.Table
		Scores  struct{ Top []struct{ ReplayFile string } }
	}
	testenv.Check(t, json.Unmarshal(download(t, s.url+"ladder?game=perihelion&subject=id+of+Ann", http.StatusOK), &ladder))
	if own := ladder.Ratings.Own; own == nil || own.Matches != 2 || own.Value <= 1662 || len(ladder.Scores.Top) != 1 {
		t.Fatalf("the ladder is %+v", ladder)
	}
	file := filepath.Join(t.TempDir(), "best.replay")
	testenv.Check(t, os.WriteFile(file, download(t, ladder.Scores.Top[0].ReplayFile, http.StatusOK), 0o600))
	succeeds(t, hindsight("replay", "verify", file))
}
