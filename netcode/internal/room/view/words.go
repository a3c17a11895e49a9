package view

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/words"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

func noticeText(n notice.Notice, lobby *netcode.Lobby) string {
	switch n.Kind {
	case notice.Ended, notice.Forfeited:
		return reasonText(n.Reason)
	case notice.Renamed:
		return words.Say("notice.renamed", "old", n.Detail, "name", n.Name)
	case notice.ComputersSet:
		return words.Say("notice.computers", "name", n.Name, "number", n.Value)
	case notice.ChoicesChanged:
		if len(lobby.Choices) == 1 {
			return words.Say("notice.choice", "name", n.Name, "choice", words.Translate(lobby.Choices[0].Label))
		}
	case notice.SettingSet:
		setting := lobby.Settings[n.Index]
		return words.Say("notice.setting", "name", n.Name, "setting", words.Translate(setting.Label), "option", words.Translate(setting.Options[n.Value]))
	case notice.Text, notice.PieceReturned:
		return n.Detail
	default:
	}
	return words.Say(noticeKeys[n.Kind], "name", n.Name, "detail", n.Detail)
}

// These sentences have no other arguments than a name and a detail.
var (
	noticeKeys = map[notice.Kind]string{
		notice.Joined: "notice.joined", notice.Left: "notice.left", notice.Removed: "notice.removed", notice.Watches: "notice.watches",
		notice.Back: "notice.back", notice.TooSlow: "notice.too-slow", notice.NewAdmin: "notice.admin",
		notice.Public: "notice.public", notice.Private: "notice.private", notice.Locked: "notice.locked", notice.Unlocked: "notice.unlocked",
		notice.TableChanged: "notice.table", notice.ChoicesChanged: "notice.choices", notice.PieceLost: "table.lost-to",
		notice.Declined: "notice.declined", notice.Expired: "notice.expired", notice.Disputed: "notice.disputed", notice.Awarded: "notice.awarded",
		notice.SaveGone: "notice.save-gone", notice.ThinkFailed: "notice.think-failed", notice.LinkClosed: "notice.link-closed",
		notice.LobbyCopyRefused: "notice.lobby-copy", notice.ServerCopyRefused: "notice.server-copy", notice.AdminCopyRefused: "notice.admin-copy",
		notice.DonorCopyRefused: "notice.donor-copy", notice.ResyncCopyRefused: "notice.resync-copy",
	}
	reasonKeys = map[term.Code]string{
		term.PausedBy: "reason.paused", term.Conceded: "reason.conceded", term.Damaged: "reason.damaged", term.GivenUp: "reason.given-up",
		term.Lost: "reason.lost", term.StartFailed: "reason.start-failed", term.StartDiffers: "reason.start-differs", term.OtherBuild: "reason.other-build",
		term.ResyncAsked: "reason.resync-asked", term.RepairFailed: "reason.repair-failed", term.Relapsed: "reason.relapsed", term.EndingDisputed: "reason.ending-disputed",
	}
	failureKeys = map[Failure]string{StartFailed: "failure.start", LinkClosed: "failure.link", RoomFault: "failure.room", Idle: "failure.idle"}
)

func reasonText(r term.Reason) string {
	switch failures := r.Failures; {
	case failures > 0:
		r.Failures = 0
		return words.Say("reason.failures", "failures", failures) + " " + reasonText(r)
	case r.Code == term.Crashed:
		return words.Say("reason.crashed", "frame", int(r.Frame), "detail", r.Detail)
	case r.Code == term.StillDiffers:
		return objectionsText(r.Objections)
	case reasonKeys[r.Code] == "":
		return ""
	}
	return words.Say(reasonKeys[r.Code], "name", r.Name, "detail", r.Detail)
}

func objectionsText(objections []term.Objection) string {
	var sentences []string
	for _, o := range objections {
		if o.Error != "" {
			sentences = append(sentences, words.Say("reason.not-loaded", "name", o.Name, "detail", o.Error))
		} else {
			sentences = append(sentences, words.Say("reason.still-differs", "name", o.Name, "parts", o.Parts))
		}
	}
	return strings.Join(sentences, " ")
}

func failureText(f Failure, cause error) string {
	return words.Say(failureKeys[f], "detail", fmt.Sprint(cause))
}

// loadingText says what keeps this member from getting in.
func (s *Screen) loadingText() string {
	switch server, follows := &s.Roster.Server, s.Me.Followed() != nil; {
	case s.unreachable() != nil:
		return s.noRouteText(s.unreachable())
	case (follows || s.Me.Watching()) && s.Me.Term().InMatch():
		return words.Say("loading.catching-up", "progress", percent(s.progress()))
	case follows || !server.Online() || s.Roster.ServersAdmin() != nil:
		return words.Say("loading.joining")
	case server.Term().Playing:
		return words.Say("loading.players-back")
	default:
		return words.Say("loading.players")
	}
}

func (s *Screen) noRouteText(to *roster.Peer) string {
	return words.Say("loading.no-route", "name", s.Me.NameOf(to.ID))
}

func percent(progress float64) string {
	if progress == 0 {
		return ""
	}
	return fmt.Sprintf(": %d%%", int(100*progress))
}

func (s *Screen) tooSlowText() string {
	if s.Roster.Health.SlowMachine() {
		return words.Say("pause.slow-machine")
	}
	return words.Say("pause.slow")
}

// startingText says that the rules have yet to start, once that has taken a while.
func (s *Screen) startingText() string {
	const patience = 30
	if m := s.Matches.Latest(); m.Waiting() && m.Confirmed() > m.Frames(patience) {
		return words.Say("match.saved-data", "progress", percent(s.progress()))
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
			return words.Say("match.own-machine")
		case theirs.SlowMachine:
			return words.Say("match.their-machine", "name", name)
		case theirs.Wide || me.Wide(s.Roster.Self):
			return words.Say("match.wide")
		case health.SlowLine() && !theirs.SlowLine:
			return words.Say("match.own-line")
		case theirs.SlowLine && !health.SlowLine():
			return words.Say("match.their-line", "name", name)
		default:
			return words.Say("match.shared-line", "name", name)
		}
	}
	return ""
}

// holdupText warns a player who keeps strangers waiting.
func (s *Screen) holdupText() string {
	const warning = 30 * time.Second
	if left, holds := s.Lobby.Holdup(); holds && left < warning {
		return words.Say("lobby.holding-up", "n", seconds(left))
	}
	return ""
}

func seconds(d time.Duration) int { return int(max(d+time.Second-1, time.Second) / time.Second) }

// lobbyText says what keeps a match from starting.
func (s *Screen) lobbyText() string {
	switch o, host := s.Lobby.Obstacle(), s.absentHost(); {
	case s.Me.HeldFor() > stuckAfter:
		return words.Say("pause.unheard")
	case o.Away != nil:
		return words.Say("lobby.come-back", "name", o.Away.Name)
	case host != "" && o.Missing > 0:
		return words.Say("lobby.come-back", "name", host)
	case host != "":
		return words.Say("lobby.host-away", "name", host)
	case o.Missing > 0:
		return words.Say("lobby.missing", "n", o.Missing)
	case o.Missing < 0:
		return words.Say("lobby.too-many")
	case o.PieceHeld:
		return words.Say("lobby.piece-held")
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
	t, seated := s.Me.Term(), s.Me.Seated()
	switch untilGivenUp := seconds(membership.GiveUpAfter - s.Me.Waited()); {
	case !seated && s.unreachable() != nil:
		return &ui.Pause{Text: s.noRouteText(s.unreachable())}
	case !seated && s.Me.TooSlow():
		return &ui.Pause{Text: s.tooSlowText()}
	case !seated && s.cutOff():
		return &ui.Pause{Text: words.Say("pause.cut-off", "progress", percent(s.progress()))}
	case t.Resigning() || t.Match.Void || t.Forfeited():
		return &ui.Pause{Text: cmp.Or(reasonText(t.Reason), words.Say("pause.ending"))}
	case t.TooFew() && !seated:
		return &ui.Pause{Text: words.Say("pause.return")}
	case t.TooFew():
		return &ui.Pause{Text: words.Say("pause.return") + " " + words.Say("pause.or-forfeit"), Seconds: untilGivenUp, CanStop: s.Matches.Returning() == 0}
	case s.stuck():
		return &ui.Pause{Text: words.Say("pause.unheard"), Seconds: untilGivenUp}
	case t.Mode == term.Resyncing:
		return &ui.Pause{Text: reasonText(t.Reason) + " " + words.Say("pause.resyncing", "progress", percent(s.progress()))}
	case t.Mode == term.Paused && t.Reason.Code == term.OtherBuild && !s.buildsDiffer():
		return &ui.Pause{Text: words.Say("pause.same-build"), CanResume: seated}
	case t.Mode == term.Paused && (t.Reason.Code == term.PausedBy || t.Reason.Code == term.Conceded || t.Reason.Code == term.OtherBuild):
		return &ui.Pause{Text: reasonText(t.Reason), CanResume: seated}
	case t.Mode == term.Paused:
		return &ui.Pause{Text: reasonText(t.Reason) + " " + words.Say("pause.resynced"), CanResume: seated}
	default:
		return &ui.Pause{Text: words.Say("pause.get-ready"), Starting: seated, Seconds: seconds(s.Matches.Latest().StartsIn())}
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
		return words.Say("verdict.none")
	case outcome.Stopped:
		return words.Say("verdict.stopped")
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
		return words.Say("verdict.forfeit", "verdict", result.Describe(names, mine))
	}
	return result.Describe(names, mine)
}

func (s *Screen) appealText() string {
	if !s.Witness.Appeals() {
		return ""
	}
	return words.Say("match.appeal")
}
