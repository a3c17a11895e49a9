package peer

import (
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Save returns the running match as a file for [Options.Continue]. It fails unless [ui.View.CanSave] is set.
func (p *Peer[S, I]) Save() ([]byte, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.member.Save()
}

// DescribeSave returns what is in a saved match, or why the game can't continue it.
func DescribeSave[S, I any](game netcode.Game[S, I], data []byte) (*ui.Saved, error) {
	f, err := room.OpenSave(game, data)
	if err != nil {
		return nil, err
	}
	return f.Describe(), nil
}
