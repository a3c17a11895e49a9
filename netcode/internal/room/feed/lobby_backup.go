package feed

import (
	"encoding/json"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/negotiate"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/lobby"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// A changed lobby is sent after lobbyEvery, and a large one later, to stay under lobbyBytesPerSecond.
const (
	lobbyEvery          = 100 * time.Millisecond
	lobbyBytesPerSecond = 16 << 10
)

// LobbyBackup keeps a copy of the lobby on the server. It serves a newcomer in the admin's
// place: when the only player has reloaded, or their phone has suspended the page. Watchers follow it too.
type LobbyBackup struct {
	roster *roster.Roster
	me     *membership.Standing
	lobby  *lobby.Lobby

	sent lobbyVersion
	// due is the earliest time to send another.
	due time.Duration
}

// lobbyVersion tells copies apart. A new socket may lead to a server that has restarted.
type lobbyVersion struct {
	socket time.Duration
	stamp  proto.Stamp
	data   uint64
	ready  term.Slots
}

type savedLobby struct {
	Term  *term.Term `json:"term"`
	Lobby lobby.Copy `json:"lobby"`
}

// NewLobbyBackup returns one that has sent nothing.
func NewLobbyBackup(ro *roster.Roster, me *membership.Standing, l *lobby.Lobby) *LobbyBackup {
	return &LobbyBackup{roster: ro, me: me, lobby: l}
}

// Run does the part of a lobby's admin.
func (b *LobbyBackup) Run() {
	t, server := b.me.Term(), &b.roster.Server
	if b.roster.Now() < b.due || !server.Agrees(t.Stamp) {
		return
	}
	b.due = b.roster.Now() + lobbyEvery
	var ready term.Slots
	if server.Watched() {
		ready = b.lobby.Readied()
	}
	if version := (lobbyVersion{server.OnlineSince(), t.Stamp, negotiate.Hash(b.lobby.Data()), ready}); version != b.sent {
		data := message.JSON(savedLobby{t, b.lobby.Copy()})
		b.sent, b.due = version, b.due+time.Duration(len(data))*time.Second/lobbyBytesPerSecond
		server.Send(proto.Live{Snapshot: &proto.Snapshot{Data: data}})
	}
}

// Parse returns the lobby in the server's copy, or nil if that is not one. It may be the last
// of a match.
func (b *LobbyBackup) Parse(data []byte) *membership.Saved {
	var saved savedLobby
	if json.Unmarshal(data, &saved) != nil || b.me.Check(saved.Term) != nil || saved.Term.InMatch() {
		return nil
	}
	return &membership.Saved{Term: saved.Term, Load: func() bool {
		err := b.lobby.Restore(saved.Lobby, saved.Term.Seats)
		if err != nil {
			b.roster.Notices.AddError(notice.LobbyCopyRefused, err)
		}
		return err == nil
	}}
}
