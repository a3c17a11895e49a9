// Package feed keeps members without a seat up with a room: newcomers, spectators, and
// players on the way back. [Audience] is the admin's end, and [Follower] theirs. A crowd
// follows through the server instead, each as a [Watcher].
package feed

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/chat"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

const (
	// followerLost is how long the admin serves a silent follower.
	followerLost = 8 * time.Second
	// batchFrames is the size of a batch of rows, at 60 Hz. Those that would only wait behind
	// a snapshot go in batches of longBatch.
	batchFrames = 6
	longBatch   = 60
	// maxBacklog is in messages. A follower that is further behind gets nothing until it
	// has caught up.
	maxBacklog = 400
	// sendingBytes is how much may be on its way to followers before another spectator
	// gets a snapshot. The players' inputs share the admin's uplink.
	sendingBytes = 256 << 10
	// hellosAllowed is how often a follower may say hello in ten seconds.
	hellosAllowed = 10
)

// Audience is the admin's service to the other members. All get the chat and the lobby,
// and those without a seat the term and the match too.
type Audience struct {
	roster  *roster.Roster
	me      *membership.Standing
	members *membership.Membership
	matches *match.Keeper
	lobby   *lobby.Lobby
	chat    *chat.Chat
	notes   roster.Notes[followerNote]
}

type followerNote struct {
	sent   match.Cursor
	hellos roster.Allowance
}

// NewAudience returns one with nobody in it.
func NewAudience(ro *roster.Roster, members *membership.Membership, matches *match.Keeper, l *lobby.Lobby, c *chat.Chat) *Audience {
	return &Audience{roster: ro, me: members.Standing(), members: members, matches: matches, lobby: l, chat: c}
}

// Changed makes the audience fit a new term.
func (a *Audience) Changed(c membership.Change) {
	for p := range a.roster.Audience {
		switch {
		case !a.me.IsAdmin():
			p.Serve(roster.Unserved)
		case a.me.Term().Includes(p.Peer):
		case p.ServedAsPlayer():
			a.Dismiss(p) // It has lost its seat, and must say hello.
		default:
			a.members.Tell(p, message.Tell)
		}
	}
	if !a.me.IsAdmin() {
		return
	}
	for slot, p := range a.me.Players {
		if !p.ServedAsPlayer() || c.Start != nil && c.Start.Unserved.Has(slot) {
			a.attach(p, roster.AsPlayer)
		}
	}
}

func (a *Audience) attach(p *roster.Peer, as roster.Service) {
	p.Serve(as)
	a.notes.Of(p).sent = match.Cursor{}
	a.chat.SendLog(p)
	a.lobby.Attach(p)
}

// Dismiss stops serving a member.
func (a *Audience) Dismiss(p *roster.Peer) {
	if p.Served() {
		a.lobby.Table.Detach(p)
		p.Serve(roster.Unserved)
	}
}

// Receive takes a hello.
func (a *Audience) Receive(in membership.Incoming) error {
	a.members.StartedOver(in.From)
	switch {
	case !a.me.IsAdmin() || a.notes.Of(in.From).hellos.Spend(a.roster.Now()) > hellosAllowed:
	case in.Slot >= 0: // It says hello again once it is out.
		a.members.Expel(term.Only(in.Slot), "it has lost its place")
	default:
		a.members.Tell(in.From, message.Welcome)
		a.attach(in.From, roster.AsFollower)
	}
	return nil
}

// Serve has the admin keep followers up with the match.
func (a *Audience) Serve() {
	t := a.me.Term()
	for p := range a.roster.Audience {
		switch {
		case p.ServedAsPlayer():
		case p.Departed() || p.Link.Silence() > followerLost:
			a.Dismiss(p)
			a.me.Send(p, message.Dismissed, nil, nil)
		case t.InMatch():
			a.feed(p, !t.Running())
		}
	}
}

// Flush sends followers the last frames of a match that is about to finish.
func (a *Audience) Flush() {
	a.matches.Latest().FlushBackup()
	for p := range a.roster.Audience {
		if !p.ServedAsPlayer() {
			a.feed(p, true)
		}
	}
}

// feed sends a follower the frames that it lacks: in batches, or all if flush is set.
func (a *Audience) feed(p *roster.Peer, flush bool) {
	m, sent, backlog := a.matches.Latest(), &a.notes.Of(p).sent, p.Link.Backlog(link.Bulk)
	if !m.Continues(*sent) {
		if backlog > 0 || !a.me.Term().HasSeatFor(p.ID) && a.sending() > sendingBytes {
			return
		}
		a.roster.Post(p, m.Restart(sent))
	}
	unsent, batch := m.Unsent(*sent), m.Frames(batchFrames)
	if p.Link.QueuedBytes(link.Bulk) > sendingBytes/4 {
		batch = longBatch
	}
	if due := unsent >= batch || flush && unsent > 0; due && backlog < maxBacklog {
		body, rows := m.Next(sent)
		a.me.Send(p, message.Feed, body, rows)
	}
}

// sending returns the bytes on their way to followers.
func (a *Audience) sending() (bytes int) {
	for p := range a.roster.Audience {
		if !p.ServedAsPlayer() {
			bytes += p.Link.QueuedBytes(link.Bulk)
		}
	}
	return bytes
}
