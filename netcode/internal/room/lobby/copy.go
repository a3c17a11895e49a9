package lobby

import (
	"errors"

	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
)

// Copy is all that the players of one term have set up.
type Copy struct {
	Data  []string `json:"data"`
	Table []byte   `json:"table,omitempty"`
	// Ready is only for show.
	Ready term.Slots `json:"ready,omitempty"`
}

// Copy returns the lobby as it stands.
func (l *Lobby) Copy() Copy {
	c := Copy{Data: l.Data(), Ready: l.Readied()}
	if l.Table.client != nil {
		c.Table = l.Table.client.Picture()
	}
	return c
}

// Readied returns the slots that the admin shows as ready.
func (l *Lobby) Readied() term.Slots { return l.board.Ready }

// Restore has the next lobby go on from an untrusted copy, which had the given seats.
func (l *Lobby) Restore(c Copy, seats term.Seats) error {
	if !l.rules.validData(c.Data, len(seats)) {
		return errors.New("its settings are not valid")
	}
	if l.Table.client != nil {
		if _, err := l.Table.client.Receive(c.Table); err != nil {
			return err
		}
	}
	l.memory.remember(seats, c.Data)
	l.board.Ready = c.Ready
	return nil
}
