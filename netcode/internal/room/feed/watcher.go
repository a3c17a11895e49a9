package feed

import (
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/match"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/roster"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// A watcher that is out of step asks for the server's copy again after askAgain, or after
// answerTime if it has had no answer.
const (
	askAgain   = 2 * time.Second
	answerTime = time.Minute
)

// Watcher follows the room through the server, which passes on what the admin backs up there.
// The server picks who does: all of a crowd but its first few.
type Watcher struct {
	roster  *roster.Roster
	me      *membership.Standing
	members *membership.Membership
	matches *match.Keeper
	lobby   *LobbyBackup

	// socket is the one that it last asked on. due is when it may ask again.
	socket, due time.Duration
	// since is when it began to watch.
	since time.Duration
	// early has the entries that have come ahead of their snapshot.
	early []byte
}

// NewWatcher returns one that does not watch yet.
func NewWatcher(ro *roster.Roster, members *membership.Membership, matches *match.Keeper, lobby *LobbyBackup) *Watcher {
	return &Watcher{roster: ro, me: members.Standing(), members: members, matches: matches, lobby: lobby}
}

// Run does the part of a member without a seat, and reports whether that is to watch.
func (w *Watcher) Run() (watching bool) {
	server := &w.roster.Server
	watching = w.roster.Self.Listed().Watches && !w.me.Role().Held() && server.Lists(func(m proto.Member) bool { return m.Holds && m.Online })
	switch {
	case !watching && w.me.Watching():
		w.members.StartOver()
	case watching && !w.me.Watching():
		w.members.Watch()
		w.since = w.roster.Now()
		w.ask()
	case watching && server.Online() && (w.socket != server.OnlineSince() || w.roster.Now() >= w.due && w.outOfStep()):
		w.ask()
	}
	return watching
}

func (w *Watcher) ask() {
	w.members.LoseStep()
	w.socket, w.due, w.early = w.roster.Server.OnlineSince(), w.roster.Now()+answerTime, nil
	w.roster.Server.Send(proto.Live{Watch: true})
}

func (w *Watcher) outOfStep() bool {
	t, server := w.me.Term(), &w.roster.Server
	if !w.me.Welcomed() || !server.Agrees(t.Stamp) && w.roster.Since(server.TermSince()) > askAgain {
		return true
	}
	return t.InMatch() && (!w.matches.InStep() || strays(w.matches.Latest()))
}

// TakeSnapshot takes the server's copy of the lobby or the match, or that of a resync.
func (w *Watcher) TakeSnapshot(data []byte) {
	early := w.early
	w.due, w.early = w.roster.Now()+askAgain, nil
	if saved := w.lobby.Parse(data); saved != nil {
		if w.current(saved.Term) {
			w.members.Shown(saved.Term)
			saved.Load()
		}
		return
	}
	snap, err := w.matches.ParseSnapshot(slices.Concat(data, early))
	if err != nil || !w.current(snap.Term) { // The admin has yet to send one.
		return
	}
	w.members.Shown(snap.Term)
	if err := w.matches.Restore(snap); err != nil {
		w.roster.Notices.AddError(notice.ServerCopyRefused, err)
		w.members.LoseStep()
	}
}

// current rejects a copy that has been overtaken on its way. A server that has restarted has
// an old one too, until it hears from the players.
func (w *Watcher) current(t *term.Term) bool {
	theirs, ours := w.roster.Server.Term(), w.me.Term()
	unheard := w.roster.Since(max(w.since, w.socket)) < askAgain
	overtaken := ours != nil && t.Compare(ours.Stamp) < 0 && (ours.Compare(theirs.Stamp) <= 0 || unheard)
	return !overtaken && t.Round == theirs.Round && t.InMatch() == theirs.Playing
}

// TakeEntry takes one of the journal.
func (w *Watcher) TakeEntry(entry *proto.Journal) {
	if !w.me.Welcomed() || !w.matches.InStep() {
		if len(w.early) < 2*proto.MaxJournalBytes {
			w.early = append(w.early, entry.Data...)
		}
		return
	}
	changed, body, rows := w.matches.TakePiece(entry)
	if changed != nil {
		w.members.Shown(changed)
	}
	if body != nil && !w.matches.TakeFeed(body, rows) {
		w.members.LoseStep()
	}
}
