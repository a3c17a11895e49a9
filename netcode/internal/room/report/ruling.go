package report

import (
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/notice"
)

// ruling is the server's result of the latest match that this member has played in.
type ruling struct {
	ending *proto.Result
	// verified is set if the referee has reproduced that.
	verified *proto.Ruling
	// disputed is the last that it had no agreed one for.
	disputed proto.MatchID
}

// Receipt takes the server's answer to a filing.
func (w *Witness) Receipt(receipt *proto.Receipt) {
	f, r := w.courier.receive(receipt), &w.ruling
	if w.open != nil && w.open.delivered {
		w.continued = false
	}
	switch {
	case f == nil || w.open == nil || f.Seat != w.seat:
	case receipt.Disputed && r.disputed != f.said.MatchID:
		r.disputed = f.said.MatchID
		w.roster.Notices.Add(notice.Notice{Kind: notice.Disputed})
	case receipt.Result != nil && receipt.Result.Valid() && f.Name == w.open.Name:
		w.roster.Trace.Addf("server: has the result of round %d", f.said.Match)
		if r.ending, r.verified = receipt.Result, receipt.Ruling; w.Appeals() {
			w.roster.Notices.Add(notice.Notice{Kind: notice.Awarded})
		}
	}
}

// Overruled returns the server's result of the match that this member still plays, or nil. That
// is so if all its players were gone for a while, and one has gone on from the server's copy.
func (w *Witness) Overruled() *proto.Result {
	if e := w.ruling.ending; e != nil && w.plays() && e.MatchID == w.me.Term().MatchID() && w.matches.Latest().Ending() == 0 {
		return e
	}
	return nil
}

// Asking reports whether this member has gone on from the server's copy, and waits to hear that the
// match has not ended since that was made. A server that fails to say holds it up only for a while.
func (w *Witness) Asking() bool {
	if !w.continued || !w.plays() || w.open == nil {
		return false
	}
	server := &w.roster.Server
	return !server.Online() || w.roster.Since(max(w.saidAt, server.OnlineSince())) < proto.ReloadTime
}

// Last returns the ending of the room's latest match, or nil. It is the admin's, unless the server has another.
func (w *Witness) Last() *proto.Result {
	t, ruled := w.me.Term(), w.ruling.ending
	switch m := w.matches.Latest(); {
	case t == nil:
		return nil
	case ruled == nil || ruled.MatchID == t.MatchID():
	case t.Last != nil && t.Last.MatchID == ruled.MatchID:
		if !sameEnding(t.Last, ruled) {
			return ruled
		}
	case m != nil && m.ID() != ruled.MatchID: // It has seen a later match.
	case t.Last == nil || t.Last.Match < ruled.Match:
		return ruled
	}
	return t.Last
}

// Verified returns what follows from an ending, once the referee has reproduced it, or else nil.
func (w *Witness) Verified(e *proto.Result) *proto.Ruling {
	if r := &w.ruling; r.ending != nil && r.ending.MatchID == e.MatchID {
		return r.verified
	}
	return nil
}

// Missed reports whether this member has played in the match of an ending, in this life or
// the last, and was not there to see it.
func (w *Witness) Missed(e *proto.Result) bool {
	return w.open != nil && w.open.said.MatchID == e.MatchID && w.open.said.Stand != proto.Finished
}

// Undelivered counts the matches of which the server lacks this player's last word.
func (w *Witness) Undelivered() int { return w.courier.Undelivered() }

// Deliver sends the server what is due.
func (w *Witness) Deliver() {
	if ro := w.roster; ro.Server.Online() && len(w.courier.folders) > 0 {
		w.courier.Deliver(ro.Now(), ro.Server.Send)
	}
}
