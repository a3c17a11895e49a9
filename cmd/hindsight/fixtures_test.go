package main

import (
	"crypto/rand"
	"os/exec"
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
	postgres := testenv.StartPostgres(t)
	inSQLite := version2{deciding: "Q3Q7-QWCH-M9JQ", public: "99XC-HRAA-69XH", loginToken: "VDC4HNJR4TUSUNP3UNBBOOTZPT"}
	t.Run("SQLite", func(t *testing.T) { inSQLite.isHeld(t, restore(t, "testdata/version2.db")) })
	t.Run("copied", func(t *testing.T) {
		url := postgres.NewDatabase(t)
		succeeds(t, hindsight("copy", "--data", restore(t, "testdata/version2.db"), "--database", url))
		inSQLite.isHeld(t, t.TempDir(), "--database", url)
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		url := postgres.NewDatabase(t)
		succeeds(t, exec.Command(testenv.Need(t, "psql", "install Debian's postgresql"), "-v", "ON_ERROR_STOP=1", "-f", "testdata/version2.sql", url))
		version2{deciding: "RQRR-JJ6R-MH3X", public: "FMW6-MY6R-CF7K", loginToken: "4ZHEZPUYXHXC2R25GMXGBMABK6"}.isHeld(t, t.TempDir(), "--database", url)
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
