package room

import (
	"errors"
	"math/rand/v2"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/chat"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/feed"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/view"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// idleTick is how often a member needs Tick when no frame is due.
const idleTick = 40 * time.Millisecond

// Room is the part of a Member that does not depend on the game's types.
type Room struct {
	rules  *lobby.Rules
	secret uint64

	// The parts, lowest first.
	roster   *roster.Roster
	members  *membership.Membership
	me       *membership.Standing
	matches  *match.Keeper
	lobby    *lobby.Lobby
	chat     *chat.Chat
	witness  *report.Witness
	audience *feed.Audience
	follower *feed.Follower
	watcher  *feed.Watcher
	backup   *feed.LobbyBackup
	screen   *view.Screen

	departure departure
	// failed is set once this member can't go on.
	failed bool
}

func (r *Room) assemble(game match.Game, damageAt []wire.Frame, rng *rand.Rand, courier *report.Courier) {
	r.members = membership.New(r.roster, host{r})
	r.me = r.members.Standing()
	r.matches = match.NewKeeper(r.roster, r.members, game, damageAt)
	r.lobby = lobby.New(r.roster, r.members, r.rules, rng)
	r.chat = chat.New(r.roster, r.me)
	r.witness = report.NewWitness(r.roster, r.me, r.matches, courier, game.Key)
	r.audience = feed.NewAudience(r.roster, r.members, r.matches, r.lobby, r.chat)
	r.follower = feed.NewFollower(r.roster, r.members, r.matches)
	r.backup = feed.NewLobbyBackup(r.roster, r.me, r.lobby)
	r.watcher = feed.NewWatcher(r.roster, r.members, r.matches, r.backup)
	r.screen = &view.Screen{Parts: view.Parts{Roster: r.roster, Me: r.me, Matches: r.matches, Lobby: r.lobby, Rules: r.rules, Chat: r.chat, Witness: r.witness}}
}

// host is the membership.Room of a Room.
type host struct{ room *Room }

func (h host) Accepts(t *term.Term) bool        { return h.room.rules.Accepts(t) && h.room.matches.Accepts(t) }
func (h host) Capacity() int                    { return h.room.lobby.Capacity() }
func (h host) Party(p *roster.Peer) *term.Party { return h.room.lobby.Parties.Of(p) }
func (h host) Log() membership.Log              { return h.room.matches.Log() }

// Changed passes a change of term to every part. The audience comes last, as it sends
// what the others now hold.
func (h host) Changed(c membership.Change) bool {
	r := h.room
	r.screen.Changed(c)
	r.lobby.Changed(c)
	err := r.matches.Changed(c)
	if r.witness.Changed(c); err == nil {
		r.audience.Changed(c)
	} else if !errors.Is(err, match.ErrBehind) {
		r.fail(view.StartFailed, err)
	}
	return err == nil
}

// Tick simulates the frames that are due and runs the timers. It returns when to
// call it next. A late call catches up.
func (r *Room) Tick(now time.Duration) (next time.Duration) {
	next = now + idleTick
	if !r.roster.SetTime(now) {
		return next
	}
	if r.roster.Tick(); r.simulating() {
		next = min(next, r.matches.Advance())
	}
	r.react()
	if left, holds := r.lobby.Holdup(); holds && left <= 0 && !r.departure.leaving {
		r.Leave(now)
		r.departure.idle = true
	}
	r.screen.NoticeSpectators()
	return next
}

// react does whatever the member's state now calls for.
func (r *Room) react() {
	r.depart()
	for again := true; again && r.active(); again = r.receiveOwn() {
		if r.members.Review(); r.me.Seated() {
			r.members.Lead()
		} else if !r.watcher.Run() {
			r.follow()
		}
		r.lobby.Parties.Tell()
		r.members.Vote()
		if r.witness.Run(); r.me.Role() == membership.Player {
			r.play()
		}
		r.chat.Run()
		r.members.Report()
	}
	if r.failed { // The others and the server need not wait for this member.
		r.members.StartOver()
		r.members.Report()
	}
	if r.matches.Follow(); r.me.Seated() && r.active() {
		r.roster.Roll.Update(&r.roster.Server, r.me.Term().Stamp, r.me.Players)
	}
	r.members.Announce()
	r.witness.Deliver()
	r.screen.NoticeOutcome()
}

func (r *Room) follow() {
	if err := r.follower.Run(); err != nil {
		r.fail(view.LinkClosed, err)
	}
}

// play does the part of a player whose term is not about to end.
func (r *Room) play() {
	if next := r.lobby.Run(); next != nil {
		r.members.NextRound(*next)
		r.witness.Run() // The match has a result to come, even if this life ends now.
	}
	if r.me.Role() != membership.Player { // The game may have refused to start.
		return
	}
	var next *term.Term
	if ruled := r.witness.Overruled(); ruled != nil && r.me.IsAdmin() && !r.members.Balloting() {
		next = match.LobbyAfter(r.me.Term(), ruled, term.Reason{})
	} else if !r.witness.Asking() {
		next = r.matches.Run()
	}
	if next != nil {
		r.audience.Flush()
		r.members.NextRound(*next)
	}
	if !r.me.IsAdmin() {
		return
	}
	r.roster.Server.Advertise(r.me.Term().Stamp, r.lobby.Seating())
	if r.audience.Serve(); r.me.Term().InMatch() {
		r.matches.Latest().BackUp()
	} else {
		r.backup.Run()
	}
}

// fail ends this member's part for good. Only the first cause is shown.
func (r *Room) fail(f view.Failure, cause error) {
	if !r.failed {
		r.failed = true
		r.roster.Trace.Addf("failed: %s", f)
		r.screen.ShowFailure(f, cause)
	}
}

// active reports whether the member still takes part in the room.
func (r *Room) active() bool { return !r.failed && !r.departure.saidBye }

// simulating reports whether time moves a match on.
func (r *Room) simulating() bool { return r.active() && r.matches.Running() && !r.witness.Asking() }
