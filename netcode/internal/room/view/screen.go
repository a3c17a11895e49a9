// Package view shows a room to its player, as a ui.Phase, a ui.Status and a ui.View. It
// reads the other parts and changes none. Every sentence that tells of the room's state
// is made here, in words.go, from the codes that they give.
package view

import (
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode/internal/link"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/chat"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/report"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	// stuckAfter is how long a ballot may take before the player is told of it.
	stuckAfter = time.Second
	// noRouteAfter is longer than the server takes to find that an admin is suspended.
	noRouteAfter = 4800 * time.Millisecond
)

// Parts is what a Screen shows.
type Parts struct {
	Roster  *roster.Roster
	Me      *membership.Standing
	Matches *match.Keeper
	Lobby   *lobby.Lobby
	Rules   *lobby.Rules
	Chat    *chat.Chat
	Witness *report.Witness
}

// Screen is what one player looks at.
type Screen struct {
	Parts
	showResults bool
	// shown is the last match whose end the player has been taken to.
	shown      proto.MatchID
	problem    *ui.Problem
	spectators spectators
}

// Changed tells the player how a term differs from the last.
func (s *Screen) Changed(c membership.Change) {
	if c.StartOver {
		return
	}
	t := s.Me.Term()
	s.showResults = s.showResults && s.hasResults()
	if s.Matches.Finished(c) {
		s.show(s.Witness.Last())
	}
	switch code := t.Reason.Code; {
	case c.Old != nil:
		s.announce(c.Old, t)
	case code == term.Lost || code == term.GivenUp: // This member may be back from that match.
		s.Roster.Notices.Add(notice.Notice{Kind: notice.Ended, Reason: t.Reason})
	}
}

func (s *Screen) hasResults() bool { return !s.Me.Term().InMatch() && s.Witness.Last() != nil }

// show goes to the results. Why a match was abandoned is a notice instead.
func (s *Screen) show(e *proto.Result) { s.shown, s.showResults = e.MatchID, !e.Abandoned }

// NoticeOutcome shows a player the end of their match, if they have learnt of it only later.
func (s *Screen) NoticeOutcome() {
	if s.Me.Term().InMatch() {
		return
	}
	switch o := s.Witness.Last(); {
	case o == nil:
		s.showResults = false
	case s.Witness.Missed(o) && s.shown != o.MatchID:
		s.show(o)
	}
}

// HasReplay reports whether this member holds the current match, or in the lobby that of the outcome.
func (s *Screen) HasReplay() bool {
	m := s.Matches.Latest()
	if m == nil || s.Me.Term().InMatch() {
		return s.Matches.Holds(s.Me.Term())
	}
	o := s.Witness.Last()
	return o == nil || m.EndedIn(o)
}

// LeaveResults goes on to the lobby.
func (s *Screen) LeaveResults() { s.showResults = false }

// ShowResults goes back to the last match's.
func (s *Screen) ShowResults() error {
	if !s.hasResults() {
		return words.Error("command.no-result")
	}
	s.showResults = true
	return nil
}

// Failure is a ui.Problem's code.
type Failure string

// The ways in which a room itself can end a member's stay.
const (
	StartFailed Failure = "start-failed"
	LinkClosed  Failure = "link-closed"
	Idle        Failure = "idle"
	RoomFault   Failure = "room-fault"
)

// ShowFailure shows one for good.
func (s *Screen) ShowFailure(f Failure, cause error) {
	s.problem = &ui.Problem{Code: string(f), Text: failureText(f, cause)}
}

// Phase returns the screen that the player is on.
func (s *Screen) Phase() ui.Phase {
	switch me := s.Me; {
	case s.problem != nil:
		return ui.Failed
	case me.Term() == nil:
		return ui.Loading
	case me.Term().InMatch():
		return s.matchPhase()
	case s.showResults:
		return ui.Results
	case !me.Seated() && !me.Welcomed() || me.AwaitsSeat():
		return ui.Loading
	default:
		return ui.Lobby
	}
}

func (s *Screen) matchPhase() ui.Phase {
	switch m, t := s.Matches.Latest(), s.Me.Term(); {
	case !s.Matches.Holds(t) || s.Me.AwaitsSeat() && !m.Played():
		return ui.Loading
	case s.cutOff() || s.stuck():
		return ui.Paused
	case !t.Running() || m.StartsIn() > 0:
		return ui.Paused
	default:
		return ui.Playing
	}
}

// cutOff reports whether this member has fallen out of the match, and is on its way back.
func (s *Screen) cutOff() bool {
	return s.Matches.Latest().Stale() || s.Me.AwaitsSeat() || s.Me.Watching() && !s.Roster.Server.Online()
}

// stuck reports whether this player has waited noticeably for the others.
func (s *Screen) stuck() bool { return s.Me.Seated() && s.Me.Waited() > stuckAfter }

// ShowsMatch reports whether there is a match to draw.
func (s *Screen) ShowsMatch() bool {
	phase := s.Phase()
	return phase == ui.Playing || phase == ui.Paused || phase == ui.Results && s.Matches.Latest().EndedIn(s.Witness.Last())
}

// progress returns how much has come of a large state that this member waits for, or 0.
func (s *Screen) progress() float64 {
	const large = 64 << 10
	for _, p := range s.Roster.Others() {
		if got, length := p.Link.Receiving(link.Bulk); length >= large {
			return float64(got) / float64(length)
		}
	}
	return 0
}

// unreachable returns a peer whose silence keeps this member from a seat, or nil.
func (s *Screen) unreachable() *roster.Peer {
	if admin := s.Roster.OtherAdmin(); admin != nil && !s.Me.Watching() && admin.Link.Silence() > noRouteAfter {
		return admin
	}
	if slots := s.Me.Unheard(); slots != 0 && s.Me.Welcomed() {
		return s.Me.Player(slots.Lowest())
	}
	return nil
}
