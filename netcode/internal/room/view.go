package room

import (
	"cmp"
	"math/bits"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// View returns what the room's menus show.
func (c *core) View() ui.View {
	v := ui.View{
		Phase: c.Phase(), Room: c.server.code, Me: int(c.self.ID), Online: c.server.online, Locked: c.server.room.Locked,
		Members: []ui.Member{}, Settings: []int{}, Pieces: []ui.Piece{}, Pointers: []ui.Pointer{}, Chat: []ui.Line{},
		Notices: append([]ui.Notice{}, c.notices...), Dragging: -1, FixedDelay: c.fixedDelay, Problem: c.problem,
		HasReplay: c.match != nil, HasReport: c.match != nil && len(c.match.findings) > 0,
	}
	v.Waiting = c.waiting(v.Phase)
	if c.term == nil {
		return v
	}
	data := c.lobbyData()
	v.Members, v.Settings, v.Outcome = c.members(data), c.game.settings(data), c.term.Outcome
	if v.Phase == ui.Paused {
		v.Pause = c.pause()
	}
	if t := c.lobby.table; t != nil {
		v.Pieces, v.Dragging = t.Pieces(), t.Dragging()
	}
	for _, p := range c.peers {
		if c.now < p.pointer.until && c.term.slotOf(p.Peer) >= 0 {
			v.Pointers = append(v.Pointers, ui.Pointer{Member: int(p.ID), X: p.pointer.x, Y: p.pointer.y})
		}
	}
	for i, line := range c.chat.lines {
		v.Chat = append(v.Chat, ui.Line{Number: c.chat.shown - len(c.chat.lines) + i + 1, Member: int(line.Author.ID), Name: line.Name, Text: line.Text})
	}
	return v
}

func (c *core) members(data []string) (members []ui.Member) {
	for slot, p := range c.game.players(c.term.Seats, data) {
		m := ui.Member{ID: memberID(c.term, slot), Name: p.Name, Seat: c.seatOf(slot), Computer: p.Computer, Ready: p.Computer, Choices: p.Choices, WantsSeat: -1}
		if p.Computer {
			m.Wins = c.term.ComputerWins[slot-len(c.term.Seats)]
		} else {
			c.describePerson(&m, slot)
		}
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b ui.Member) int { return cmp.Compare(a.Seat, b.Seat) })
	for _, m := range c.server.room.Members {
		if (m.Online || m.ID == c.self.ID) && c.term.slotOfID(m.ID) < 0 {
			members = append(members, ui.Member{ID: int(m.ID), Name: m.Name, Account: m.Account, Seat: -1, WantsSeat: -1})
		}
	}
	return members
}

func (c *core) describePerson(m *ui.Member, slot int) {
	s := c.term.Seats[slot]
	m.Account, m.Wins, m.Admin, m.Away = s.Account, s.Wins, s.ID == c.term.Admin, !s.present()
	if p := c.find(s.Peer); p != nil && p != c.self && p.link.Active() {
		m.Interrupted = p.link.Silence() > interruptedAfter
	}
	own := slot == c.slot()
	switch {
	case c.term.Match == nil && own && c.lobby.talks != nil:
		m.Ready = c.lobby.readying || c.lobby.talks.Confirmed(slot)
	case c.term.Match == nil:
		m.Ready = c.lobby.board.Ready>>slot&1 != 0
	case c.hasMatch():
		control := c.match.session.Control(slot)
		if own {
			control = c.match.control
		}
		m.WantsStop = control&rollback.WantsStop != 0
		if other := control.Swap(); other >= 0 && other < len(c.term.Seats) {
			m.WantsSeat = c.seatOf(other)
		}
	}
}

func (c *core) waiting(phase ui.Phase) string {
	switch {
	case phase == ui.Lobby && c.election.held && c.now-c.election.since > stuckAfter:
		return "Waiting to hear from the other players, or from the server."
	case phase == ui.Lobby:
		return c.obstacle()
	case phase != ui.Loading:
		return ""
	case c.unreachable() != nil:
		return c.noRoute()
	case c.following.host != nil && c.term != nil && c.term.Match != nil:
		return "Catching up with the match."
	case c.following.host != nil || !c.server.online || c.serverAdmin() != nil:
		return "Joining the room."
	case c.server.room.Term.Playing:
		return "Waiting for the players of this room's match to come back."
	default:
		return "Waiting for the room's players."
	}
}

// unreachable returns a peer whose silence keeps this member from a seat, or nil.
func (c *core) unreachable() *peer {
	if admin := c.serverAdmin(); admin != nil && admin != c.self && admin.link.Silence() > lostInLobby {
		return admin
	}
	if slots := c.unheard(); slots != 0 && c.following.welcomed {
		return c.peer(c.term.Seats[bits.TrailingZeros8(slots)].Peer)
	}
	return nil
}

func (c *core) noRoute() string {
	return "There is no route to " + c.nameOf(c.unreachable().ID) +
		", directly or through the server. Check your network and theirs: you get in as soon as there is one."
}

func (c *core) pause() *ui.Pause {
	seconds := func(d time.Duration) int { return int(max(d+time.Second-1, time.Second) / time.Second) }
	switch waited := c.waited(); {
	case !c.seated && c.unreachable() != nil:
		return &ui.Pause{Text: c.noRoute()}
	case !c.seated && (c.match.stale || c.wantsSeat && c.seatAwaits()):
		return &ui.Pause{Text: "The connection was lost. Getting back into the match."}
	case c.term.lonely() && !c.seated:
		return &ui.Pause{Text: "Waiting for the other players to come back."}
	case c.term.lonely():
		return &ui.Pause{Text: "Waiting for the other players to come back.", Seconds: seconds(patience - waited)}
	case c.seated && waited > stuckAfter:
		return &ui.Pause{Text: "Waiting to hear from the other players, or from the server.", Seconds: seconds(patience - waited)}
	case c.term.Mode == resyncing:
		return &ui.Pause{Text: c.term.Reason + " Getting everyone back in step."}
	case c.term.Mode == paused:
		return &ui.Pause{Text: c.term.Reason, CanResume: c.seated}
	default:
		return &ui.Pause{Text: "Get ready.", Seconds: seconds(c.match.startAt - c.now)}
	}
}
