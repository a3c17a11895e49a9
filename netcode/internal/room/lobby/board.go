package lobby

import (
	"errors"
	"slices"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/message"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// postBoard tells everyone who is ready, and spectators what the lobby holds, if that has changed.
func (l *Lobby) postBoard() {
	var ready term.Slots
	for slot := range l.me.Players {
		if l.talks.Confirmed(slot) {
			ready.Add(slot)
		}
	}
	if ready == l.board.Ready && slices.Equal(l.talks.Data(), l.board.Data) {
		return
	}
	l.board = message.BoardBody{Ready: ready, Data: slices.Clone(l.talks.Data())}
	for p := range l.roster.Audience {
		if !p.ServedAsPlayer() {
			l.me.Send(p, message.Board, l.board, nil)
		} else if p != l.roster.Self {
			l.me.Send(p, message.Board, message.BoardBody{Ready: ready}, nil)
		}
	}
}

func (l *Lobby) onBoard(in membership.Incoming, b *message.BoardBody) error {
	t := l.me.Term()
	if t == nil || in.From != l.me.Admin() || in.Stamp != t.Stamp {
		return nil
	}
	if l.board = *b; !l.me.Seated() && b.Data != nil {
		if !l.rules.validData(b.Data, len(t.Seats)) {
			return errors.New("it sent lobby data that is not valid")
		}
		l.memory.remember(t.Seats, b.Data)
	}
	return nil
}
