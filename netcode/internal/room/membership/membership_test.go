package membership

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func TestNewcomerPassesThroughTheRoles(t *testing.T) {
	c := inLobby(t, 1)
	n := c.join()
	c.run(time.Second)
	c.expect("player 1", "spectator 1")
	n.Sit()
	c.run(time.Second)
	c.nodes[0].ChangeMode(ModeChange{Mode: term.Lobby})
	c.run(time.Second)
	c.expect("player 12", "player 12")

	var passed []string
	for _, line := range n.roster.Trace.Lines() {
		if _, role, ok := strings.Cut(line, "role: "); ok {
			passed = append(passed, role)
		}
	}
	if want := []string{"applicant", "candidate", "player", "voter", "player"}; !slices.Equal(passed, want) {
		t.Errorf("its roles were %q, want %q", passed, want)
	}
}

func TestOnlyAnInstallMakesAPlayer(t *testing.T) {
	for role := range roles {
		for e := range events {
			next := transitions[role][e]
			if next == Player && role != Player && e != installs || role == Spectator && next.Seated() {
				t.Errorf("event %d makes a %s of a %s", e, next, role)
			}
		}
	}
}

// docs/terms.md works this ballot through.
func TestSurvivorsStartFromTheMostThatAnyKnows(t *testing.T) {
	c := inMatch(t, 3)
	c.nodes[0].known, c.nodes[1].known, c.nodes[2].known = 106, 100, 104
	before := len(c.nodes[2].changes)
	c.split(1)
	c.run(2 * time.Second)
	c.expect("voter 123", "player 23", "player 23")
	for _, n := range c.nodes[1:] {
		if start := n.changes[len(n.changes)-1].Start; start.From != 104 || n.known != 104 || n.me.term.Admin != 2 {
			t.Errorf("member %d starts at %d, knows %d, and has the admin %d", n.roster.Self.ID, start.From, n.known, n.me.term.Admin)
		}
	}
	if told := len(c.nodes[2].changes) - before; told != 1 {
		t.Errorf("the room was told of %d changes", told)
	}
}

// It tries every way to split up to five players and the server in two.
func TestAtMostOneSideOfASplitGoesOn(t *testing.T) {
	for players := 2; players <= 5; players++ {
		for cutOff := term.Slots(1); cutOff < 1<<players-1; cutOff++ {
			t.Run(fmt.Sprintf("%0*b", players, cutOff), func(t *testing.T) {
				c := inMatch(t, players)
				for slot := range players {
					if cutOff.Has(slot) {
						c.split(proto.ID(slot + 1))
					}
				}
				c.run(5 * time.Second)
				// A tie goes to the side that reaches the server.
				cutOffWins := 2*cutOff.Count() > players
				for slot, n := range c.nodes {
					if wins := cutOff.Has(slot) == cutOffWins; wins != (n.me.role == Player) {
						t.Errorf("member %d is a %s", slot+1, n.me.role)
					}
				}
			})
		}
	}
}

func TestThoseWhoSaidGoodbyeAreNotWaitedFor(t *testing.T) {
	c := inMatch(t, 4)
	c.split(0)
	c.nodes[2].SayBye()
	c.nodes[3].SayBye()
	c.run(100 * time.Millisecond)
	c.expect("player 12", "player 12", "player 1234", "player 1234")
}

func TestSideWithoutAMajorityGivesTheMatchUp(t *testing.T) {
	c := inMatch(t, 3)
	c.split(3)
	c.nodes[2].ServerLost()
	c.run(GiveUpAfter)
	c.expect("player 12", "player 12", "voter 123")
	c.run(2 * time.Second)
	if got := c.nodes[2].me.term; got.Mode != term.Lobby || got.Reason.Code != term.GivenUp || got.Last != nil {
		t.Errorf("its term is %+v", got)
	}
}

func TestOneExpelledStartsOver(t *testing.T) {
	c := inMatch(t, 3)
	c.nodes[0].Expel(term.Only(2), "the test says so")
	c.run(time.Second)
	c.expect("player 12", "player 12", "applicant 12")
}

// Half of the players miss the term that makes the eldest the admin again, and promise in another ballot.
func TestHandoverThatHalfHaveMissedEnds(t *testing.T) {
	c := inLobby(t, 4)
	c.split(1)
	c.run(6 * time.Second)
	clear(c.sideOf)
	handingOver := func() bool {
		eldest := c.nodes[0]
		return eldest.me.term.Admin == 2 && eldest.leader.ballot != nil && len(eldest.leader.ballot.promises) == 4
	}
	for end := c.now + time.Minute; !handingOver(); c.run(20 * time.Millisecond) {
		if c.now > end {
			t.Fatal("the handover never began")
		}
	}
	c.split(2, 3)
	c.sideOf[0] = 2 // The server can't settle it.
	c.run(5 * time.Second)
	c.split(1, 4)
	c.run(10 * time.Second)
	for _, n := range c.nodes {
		if n.me.role != Player || n.me.term.Admin != 1 || n.me.term.Present().Count() != 4 {
			t.Errorf("member %d is a %s of %+v", n.roster.Self.ID, n.me.role, n.me.term)
		}
	}
}
