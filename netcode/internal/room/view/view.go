package view

import (
	"cmp"
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// View returns what the room's menus show.
func (s *Screen) View() ui.View {
	server, m := &s.Roster.Server, s.Matches.Latest()
	v := ui.View{
		Phase: s.Phase(), Room: server.Code(), Me: int(s.Roster.Self.ID), Online: server.Online(), Locked: server.Locked(),
		Public: server.Public(), CanPublish: server.ListsRooms(), Reserved: server.Reserved(),
		Members: []ui.Member{}, Settings: []int{}, Pieces: []ui.Piece{}, Pointers: []ui.Pointer{}, Chat: []ui.Line{},
		Notices: []ui.Notice{}, Dragging: -1, FixedDelay: s.Matches.FixedDelay(), Problem: s.problem,
		WantsToPlay: s.Me.Role().Applies(), Requeue: server.Requeue(), Progress: s.progress(), HasReplay: s.HasReplay(), ResultsUnsent: s.Witness.Undelivered(),
		HasReport: m != nil && m.HasReport(),
	}
	for _, n := range s.Roster.Notices {
		atTable := n.Kind == notice.PieceLost || n.Kind == notice.PieceReturned
		v.Notices = append(v.Notices, ui.Notice{Number: n.Number, Text: noticeText(n, &s.Rules.Lobby), Table: atTable})
	}
	switch v.Phase {
	case ui.Loading:
		v.Waiting = s.loadingText()
	case ui.Lobby:
		v.Waiting = cmp.Or(s.holdupText(), s.lobbyText())
	case ui.Results:
		v.Waiting = s.holdupText()
	case ui.Paused:
		v.Pause = s.pause()
	case ui.Playing:
		v.Warning = cmp.Or(s.appealText(), s.startingText(), s.slownessText())
	default:
	}
	if t := s.Me.Term(); t != nil {
		v.Members, v.Settings, v.Chat = append(s.players(), s.unseated()...), s.Lobby.Settings(), s.Chat.Lines()
		for i, m := range v.Members {
			v.Members[i].Muted = !m.Computer && s.Chat.Muted(proto.ID(m.ID))
		}
		v.NoChat, v.ChatUnsent = s.Chat.Off(), s.Chat.HeldUp()
		if last := s.Witness.Last(); last != nil {
			v.Outcome, v.Verdict = outcomeOf(last), s.verdictText(last)
			v.Ruling = s.rulingOf(last)
		}
		if saved := s.Lobby.Saved(); saved != nil {
			v.Saved = saved.Describe()
		}
		if v.CanSave = s.Matches.CanSave(); v.CanSave {
			v.SaveID = m.Name()
		}
		v.Choosing = s.Me.MayDropIn() && !s.Me.AwaitsSeat()
		s.Lobby.Table.Describe(&v)
	}
	return v
}

func (s *Screen) players() (members []ui.Member) {
	t := s.Me.Term()
	for slot, p := range s.Lobby.Occupants() {
		m := ui.Member{
			ID: p.Member, Name: p.Name, Seat: s.Matches.SeatOf(slot), Computer: p.Computer, Ready: p.Computer, Choices: p.Choices, WantsSeat: -1,
		}
		if !t.InMatch() {
			m.Seat = p.Seat
		}
		switch {
		case p.Member == 0:
			continue
		case p.Computer:
			m.Wins = t.ComputerWins[-m.ID-1]
		default:
			s.describePerson(&m, slot)
		}
		members = append(members, m)
	}
	slices.SortFunc(members, func(a, b ui.Member) int { return cmp.Compare(a.Seat, b.Seat) })
	return members
}

// unseated returns the spectators, and those at this machine who wait for a seat.
func (s *Screen) unseated() (members []ui.Member) {
	t, self := s.Me.Term(), s.Roster.Self
	for _, m := range s.Roster.Server.Members() {
		if m.Online && m.ID != self.ID && !t.HasSeatFor(m.ID) {
			members = append(members, ui.Member{ID: int(m.ID), Name: m.Name, Account: m.Account, Seat: -1, WantsSeat: -1})
		}
		if m.ID != self.ID {
			continue
		}
		for _, p := range s.Lobby.Parties.Of(self).People {
			if t.Seats.Find(m.ID, p.Local) >= 0 {
				continue
			}
			own := ui.Member{ID: int(m.ID), Local: p.Local, Name: p.NameBeside(m.Name), Account: m.Account && p.Local == 0, Seat: -1, WantsSeat: -1}
			if t.DropIn() {
				own.Choices = p.Choices.Picks()
			}
			members = append(members, own)
		}
	}
	return members
}

func (s *Screen) describePerson(m *ui.Member, slot int) {
	t := s.Me.Term()
	seat := t.Seats[slot]
	owner := t.Seats.Of(seat.ID)
	m.Local, m.Account, m.Wins, m.Away = seat.Local, seat.Account, seat.Wins, t.Seats[owner].Away()
	m.Competes = t.Competes(seat.ID)
	m.Admin = seat.ID == t.Admin && slot == owner
	if p := s.Me.Player(owner); p != nil && p != s.Roster.Self && p.Link.Active() {
		m.Interrupted = p.Link.Silence() > roster.InterruptedAfter
	}
	if !t.InMatch() {
		m.Ready = s.Lobby.Ready(owner)
	} else if s.Matches.InStep() && slot == owner {
		m.WantsStop, m.WantsSeat = s.Matches.WishOf(slot)
	}
}

func (s *Screen) rulingOf(r *proto.Result) *ui.Ruling {
	verified := s.Witness.Verified(r)
	if verified == nil {
		return nil
	}
	own := cmp.Or(verified.Ratings[s.Roster.Self.ID], new(proto.Rating))
	return &ui.Ruling{ReplayID: verified.Replay, Rating: own.Rating, RatingChange: own.Change}
}

func outcomeOf(r *proto.Result) *ui.Outcome {
	o := &ui.Outcome{
		Match: int(r.Match), Frames: netcode.Tick(r.Frames), Checksum: r.Checksum,
		Stopped: r.Stopped, Abandoned: r.Abandoned, Forfeit: r.Forfeit, Continued: r.Continued, Cooperative: r.Cooperative, Headline: r.Headline,
	}
	for _, s := range r.Players {
		o.Players = append(o.Players, ui.Standing(s))
	}
	return o
}
