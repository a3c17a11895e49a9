package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

const (
	waitingToHear    = "Waiting to hear from the other players, or from the server."
	waitingForReturn = "Waiting for the other players to come back."
)

func noticeText(n notice.Notice, lobby *netcode.Lobby) string {
	switch n.Kind {
	case notice.Joined:
		return n.Name + " joined."
	case notice.Left:
		return n.Name + " left."
	case notice.Removed:
		return n.Name + " was removed."
	case notice.Renamed:
		return n.Detail + " is now " + n.Name + "."
	case notice.Watches:
		return n.Name + " has come to watch."
	case notice.Back:
		return n.Name + " is back."
	case notice.TooSlow:
		return n.Name + " can't keep up, and sits out until they do."
	case notice.NewAdmin:
		return n.Name + " is now the admin."
	case notice.Ended, notice.Forfeited:
		return reasonText(n.Reason)
	case notice.ComputersSet:
		return fmt.Sprintf("%s set the number of computer players to %d.", n.Name, n.Value)
	case notice.TableChanged:
		return n.Name + " rearranged the table."
	case notice.ChoicesChanged:
		if len(lobby.Choices) == 1 {
			return n.Name + " changed their " + lobby.Choices[0].Label + "."
		}
		return n.Name + " changed their choices."
	case notice.SettingSet:
		setting := lobby.Settings[n.Index]
		return n.Name + " set " + setting.Label + " to " + setting.Options[n.Value] + "."
	case notice.PieceLost:
		return n.Name + " got to that piece first."
	case notice.Declined:
		return n.Name + " declined."
	case notice.Expired:
		return "Your request has lapsed, as it was not answered."
	case notice.Disputed:
		return "The players have told the server different things of the last match, so it does not count."
	case notice.Awarded:
		return "The other player has held the match up, so the server has given it to you. You can leave."
	case notice.SaveGone:
		return "The saved match is no longer here, so this lobby is for a new one."
	case notice.ThinkFailed:
		return "The computer player could not work out its move: " + n.Detail + ". Please tell the game's author."
	case notice.LobbyCopyRefused:
		return "The server's copy of the lobby is unusable: " + n.Detail + "."
	case notice.LinkClosed:
		return "The link to " + n.Name + " was closed: " + n.Detail + "."
	case notice.ServerCopyRefused:
		return "The server's copy of the match is unusable: " + n.Detail + "."
	case notice.AdminCopyRefused:
		return "The admin's copy of the match is unusable: " + n.Detail + "."
	case notice.DonorCopyRefused:
		return "Another player's copy of the match was refused: " + n.Detail + "."
	case notice.ResyncCopyRefused:
		return "The resync's copy of the match was refused: " + n.Detail + "."
	default:
		return n.Detail
	}
}

func reasonText(r term.Reason) string {
	if failures := r.Failures; failures > 0 {
		r.Failures = 0
		return fmt.Sprintf("The match was stopped after %d failed resyncs. %s", failures, reasonText(r))
	}
	switch r.Code {
	case term.PausedBy:
		return r.Name + " paused the match."
	case term.Conceded:
		return r.Name + " conceded."
	case term.Damaged:
		return r.Name + " forfeits: their game fell out of step again and again."
	case term.GivenUp:
		return "The match was broken off: its other players could not be reached. The server will say how it ended."
	case term.Lost:
		return "The last match could not be continued: all its players had dropped out, and the server had no usable copy."
	case term.Crashed:
		return fmt.Sprintf("The match was stopped: the game crashed in frame %d (%s).", r.Frame, r.Detail)
	case term.StartFailed:
		return "The match could not start: " + r.Detail + "."
	case term.StartDiffers:
		return "The match could not start: " + r.Name + "'s game set it up differently from the admin's. " +
			"Reload, and ask the others to. If that does not help, the game's author should run hindsight vet."
	case term.OtherBuild:
		return r.Name + " has an older build of the game, which plays differently. " + r.Name + " must reload, or get the new one."
	case term.ResyncAsked:
		return r.Name + " asked for a resync."
	case term.RepairFailed:
		return "A player's game fell out of step, and could not be repaired quietly."
	case term.Relapsed:
		return r.Name + "'s game fell out of step twice."
	case term.EndingDisputed:
		return "The players' games ended differently."
	case term.StillDiffers:
		return objectionsText(r.Objections)
	default:
		return ""
	}
}

func objectionsText(objections []term.Objection) string {
	var sentences []string
	for _, o := range objections {
		if o.Error != "" {
			sentences = append(sentences, o.Name+" could not load the saved game: "+o.Error+".")
		} else {
			sentences = append(sentences, o.Name+"'s game still differs in "+o.Parts+".")
		}
	}
	return strings.Join(sentences, " ")
}

func failureText(f Failure, cause error) string {
	switch f {
	case StartFailed:
		return fmt.Sprintf("The match could not start: %v. Reload to get the current version.", cause)
	case LinkClosed:
		return fmt.Sprintf("The link to the room's admin was closed (%v). Reload to join again.", cause)
	default:
		return fmt.Sprintf("The room could not go on: %v. Reload to join again.", cause)
	}
}

// loadingText says what keeps this member from getting in.
func (s *Screen) loadingText() string {
	switch server, follows := &s.Roster.Server, s.Me.Followed() != nil; {
	case s.unreachable() != nil:
		return s.noRouteText(s.unreachable())
	case (follows || s.Me.Watching()) && s.Me.Term().InMatch():
		return "Catching up with the match" + percent(s.progress()) + "."
	case follows || !server.Online() || server.Admin() != nil:
		return "Joining the room."
	case server.Term().Playing:
		return "Waiting for the players of this room's match to come back."
	default:
		return "Waiting for the room's players."
	}
}

func (s *Screen) noRouteText(to *roster.Peer) string {
	return "There is no route to " + s.Me.NameOf(to.ID) +
		", directly or through the server. Check your network and theirs: you get in as soon as there is one."
}

func percent(progress float64) string {
	if progress == 0 {
		return ""
	}
	return fmt.Sprintf(": %d%%", int(100*progress))
}

func (s *Screen) tooSlowText() string {
	const rest = " keeping up, so the others play on without you. Your seat is kept, and you are back in as soon as it does."
	if s.Roster.Health.SlowMachine() {
		return "Your machine is not" + rest
	}
	return "Your machine or your connection was not" + rest
}

// startingText says that the rules have yet to start, once that has taken a while.
func (s *Screen) startingText() string {
	const patience = 30
	if m := s.Matches.Latest(); m.Waiting() && m.Confirmed() > m.Frames(patience) {
		return "Waiting for the players' saved data" + percent(s.progress()) + "."
	}
	return ""
}

// slownessText says whose fault it is that a match keeps stalling, if it does.
func (s *Screen) slownessText() string {
	me, health := s.Me, &s.Roster.Health
	for slot, p := range me.Players {
		if p == s.Roster.Self || !me.Late(s.Roster.Self).Has(slot) && !me.Late(p).Has(me.Slot()) {
			continue
		}
		switch theirs, name := p.Beacon(), me.NameOf(p.ID); {
		case health.SlowMachine():
			return "Your machine is not keeping up, which slows the match."
		case theirs.SlowMachine:
			return name + "'s machine is not keeping up, which slows the match."
		case theirs.Wide || me.Wide(s.Roster.Self):
			return "The players' inputs are more than the connections can carry, which slows the match."
		case health.SlowLine() && !theirs.SlowLine:
			return "Your connection is slow, which slows the match."
		case theirs.SlowLine && !health.SlowLine():
			return name + "'s connection is slow, which slows the match."
		default:
			return "The connection between you and " + name + " is slow, which slows the match."
		}
	}
	return ""
}

// lobbyText says what keeps a match from starting.
func (s *Screen) lobbyText() string {
	switch o, host := s.Lobby.Obstacle(), s.absentHost(); {
	case s.Me.HeldFor() > stuckAfter:
		return waitingToHear
	case o.Away != nil:
		return "Waiting for " + o.Away.Name + " to come back."
	case host != "" && o.Missing > 0:
		return "Waiting for " + host + " to come back."
	case host != "":
		return host + " is away. You can wait for them, or start."
	case o.Missing == 1:
		return "Waiting for another player."
	case o.Missing > 1:
		return fmt.Sprintf("Waiting for %d more players.", o.Missing)
	case o.Missing < 0:
		return "The saved match has too few seats for so many players."
	case o.PieceHeld:
		return "Waiting for a piece to be put down."
	default:
		return ""
	}
}

// absentHost returns the name of one who had the lobby before its only player, and may come back.
func (s *Screen) absentHost() string {
	t := s.Me.Term()
	for _, seat := range t.Former {
		if t.Present().Count() == 1 && seat.Local == 0 && seat.ID < t.Admin && s.Roster.Server.Knows(seat.ID) {
			return seat.Name
		}
	}
	return ""
}

// pause says why a match stands still.
func (s *Screen) pause() *ui.Pause {
	seconds := func(d time.Duration) int { return int(max(d+time.Second-1, time.Second) / time.Second) }
	t, seated := s.Me.Term(), s.Me.Seated()
	switch untilGivenUp := seconds(membership.GiveUpAfter - s.Me.Waited()); {
	case !seated && s.unreachable() != nil:
		return &ui.Pause{Text: s.noRouteText(s.unreachable())}
	case !seated && s.Me.TooSlow():
		return &ui.Pause{Text: s.tooSlowText()}
	case !seated && s.cutOff():
		return &ui.Pause{Text: "The connection was lost. Getting back into the match" + percent(s.progress()) + "."}
	case t.Resigning() || t.Match.Void || t.Forfeited():
		return &ui.Pause{Text: cmp.Or(reasonText(t.Reason), "The match is ending.")}
	case t.TooFew() && !seated:
		return &ui.Pause{Text: waitingForReturn}
	case t.TooFew():
		return &ui.Pause{Text: waitingForReturn + " If they don't, you win by forfeit.", Seconds: untilGivenUp, CanStop: s.Matches.Returning() == 0}
	case s.stuck():
		return &ui.Pause{Text: waitingToHear, Seconds: untilGivenUp}
	case t.Mode == term.Resyncing:
		return &ui.Pause{Text: reasonText(t.Reason) + " Getting everyone back in step" + percent(s.progress()) + "."}
	case t.Mode == term.Paused && t.Reason.Code == term.OtherBuild && !s.buildsDiffer():
		return &ui.Pause{Text: "Everyone has the same build of the game now.", CanResume: seated}
	case t.Mode == term.Paused && (t.Reason.Code == term.PausedBy || t.Reason.Code == term.Conceded || t.Reason.Code == term.OtherBuild):
		return &ui.Pause{Text: reasonText(t.Reason), CanResume: seated}
	case t.Mode == term.Paused:
		return &ui.Pause{Text: reasonText(t.Reason) + " Everyone is back in step.", CanResume: seated}
	default:
		return &ui.Pause{Text: "Get ready.", Seconds: seconds(s.Matches.Latest().StartsIn())}
	}
}

func (s *Screen) buildsDiffer() bool {
	for _, one := range s.Me.Players {
		for _, other := range s.Me.Players {
			if one.Listed().Build.Precedes(other.Listed().Build) {
				return true
			}
		}
	}
	return false
}

// verdictText says how a match has ended.
func (s *Screen) verdictText(outcome *proto.Result) string {
	switch {
	case outcome.Abandoned:
		return "No result"
	case outcome.Stopped:
		return "Match stopped"
	}
	result, mine := netcode.Result{Cooperative: outcome.Cooperative, Headline: outcome.Headline}, -1
	var names []string
	locals := 0
	for seat, player := range outcome.Players[:min(len(outcome.Players), netcode.MaxPlayers)] {
		if names, result.Teams[seat] = append(names, player.Name), player.Team; player.Won {
			result.Winners |= netcode.SeatsOf(seat)
		}
		if player.Member == int(s.Roster.Self.ID) {
			mine, locals = seat, locals+1
		}
	}
	if locals > 1 { // "You" would not say who.
		mine = -1
	}
	if outcome.Forfeit {
		return result.Describe(names, mine) + " by forfeit"
	}
	return result.Describe(names, mine)
}

func (s *Screen) appealText() string {
	if !s.Witness.Appeals() {
		return ""
	}
	return "The other player's input has stopped. Stay: if it does not come soon, the server gives you the match."
}
