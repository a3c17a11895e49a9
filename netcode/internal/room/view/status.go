package view

import (
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/rollback"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Status returns the member's state in numbers.
func (s *Screen) Status() ui.Status {
	status := ui.Status{Phase: s.Phase(), Room: s.Roster.Server.Code(), Seat: -1, Peers: []ui.Peer{}, Checksums: map[netcode.Tick]string{}}
	t := s.Me.Term()
	if t == nil {
		return status
	}
	status.Seat, status.Admin, status.Malformed = s.Matches.SeatOf(s.Me.Slot()), s.Me.IsAdmin(), s.Roster.Mesh().Malformed()
	if s.Me.Seated() && s.Lobby.Saved() != nil {
		status.Seat = s.Lobby.Occupants()[s.Me.Slot()].Seat
	}
	status.Players = t.Played().Count() + s.Lobby.Computers()
	status.Setup = rollback.FormatSum(negotiate.Hash(s.Lobby.Data()))
	for _, p := range s.Roster.Others() {
		if slot := t.SlotOf(p.Peer); (slot >= 0 || p.Served()) && p.Link.Active() {
			status.Peers = append(status.Peers, ui.Peer{
				ID: int(p.ID), Name: s.Me.NameOf(p.ID), Seat: s.Matches.SeatOf(slot),
				RTTMs: int(p.Link.RTT().Round(time.Millisecond).Milliseconds()), Loss: p.Link.Loss(), Route: p.Route(),
			})
		}
	}
	if m := s.Matches.Latest(); m != nil {
		m.Describe(&status)
	}
	return status
}
