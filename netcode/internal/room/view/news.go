package view

import (
	"maps"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

func (s *Screen) add(kind notice.Kind, name string) {
	s.Roster.Notices.Add(notice.Notice{Kind: kind, Name: name})
}

// departure returns how a member went.
func (s *Screen) departure(id proto.ID) notice.Kind {
	if s.Roster.Server.Removed(id) {
		return notice.Removed
	}
	return notice.Left
}

// announce tells of who has come and gone between two terms.
func (s *Screen) announce(old, t *term.Term) {
	for _, seat := range old.Seats {
		stays := t.HasSeatFor(seat.ID) && t.Seats[t.Seats.Of(seat.ID)].Present()
		switch {
		case !seat.Present() || stays || seat.ID == s.Roster.Self.ID:
		case old.HasForfeited(seat.ID):
		case t.TooSlow(seat.ID):
			s.add(notice.TooSlow, seat.Name)
		default:
			s.add(s.departure(seat.ID), seat.Name)
		}
	}
	for _, seat := range t.Seats {
		switch slot := old.Seats.Of(seat.ID); {
		case seat.ID == s.Roster.Self.ID || seat.Vacant():
		case seat.Local > 0:
			if old.Seats.Find(seat.ID, seat.Local) < 0 && old.Former.Find(seat.ID, seat.Local) < 0 {
				s.add(notice.Joined, seat.Name)
			}
		case slot < 0 && old.Former.Of(seat.ID) < 0:
			s.add(notice.Joined, seat.Name)
		case slot < 0 || seat.Present() && old.Seats[slot].Life != seat.Life:
			s.add(notice.Back, seat.Name)
		case seat.Name != old.Seats[slot].Name:
			s.Roster.Notices.Add(notice.Notice{Kind: notice.Renamed, Name: seat.Name, Detail: old.Seats[slot].Name})
		}
	}
	if t.Resigning() && !old.Resigning() {
		s.Roster.Notices.Add(notice.Notice{Kind: notice.Forfeited, Reason: t.Reason})
	}
	if t.Admin != old.Admin {
		s.add(notice.NewAdmin, s.Me.NameOf(t.Admin))
	}
	newLobby := t.Mode == term.Lobby && (old.InMatch() || t.Round != old.Round)
	if newLobby && t.Reason.Code != "" {
		s.Roster.Notices.Add(notice.Notice{Kind: notice.Ended, Reason: t.Reason})
	}
}

// spectators are the members that the server lists and the term does not seat.
type spectators struct {
	checked time.Duration
	known   map[proto.ID]spectator
}

type spectator struct {
	name  string
	since time.Duration
	told  bool
}

// NoticeSpectators tells of those who come to watch, and of their going.
func (s *Screen) NoticeSpectators() {
	// A newcomer to a lobby or a drop-in match has a seat well within watchingAfter, if there is one.
	const checkEvery, watchingAfter = 250 * time.Millisecond, 3 * time.Second
	t, ro, list := s.Me.Term(), s.Roster, &s.spectators
	if t == nil || ro.Since(list.checked) < checkEvery {
		return
	}
	first := list.known == nil
	if list.checked = ro.Now(); first {
		list.known = map[proto.ID]spectator{}
	}
	for _, m := range ro.Server.Members() {
		if !m.Online || m.ID == ro.Self.ID || t.HasSeatFor(m.ID) {
			continue
		}
		w, known := list.known[m.ID]
		if !known {
			w = spectator{since: ro.Now(), told: first}
		}
		if w.name = m.Name; !w.told && (t.InMatch() && !t.DropIn() || ro.Since(w.since) > watchingAfter) {
			w.told = true
			s.add(notice.Watches, w.name)
		}
		list.known[m.ID] = w
	}
	if len(list.known) == 0 {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(list.known)) {
		if gone := !ro.Server.Knows(id); gone || t.HasSeatFor(id) {
			if w := list.known[id]; gone && w.told {
				s.add(s.departure(id), w.name)
			}
			delete(list.known, id)
		}
	}
}
