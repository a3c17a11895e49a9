package match

import (
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/membership"
	"github.com/hindsight-netplay/hindsight/netcode/internal/room/term"
	"github.com/hindsight-netplay/hindsight/netcode/internal/wire"
)

// Log returns the match's frames, as ballots need them.
func (k *Keeper) Log() membership.Log { return log{k} }

type log struct{ keeper *Keeper }

func (l log) InStep() bool      { return l.keeper.InStep() }
func (l log) Current() bool     { return l.keeper.match.PlayedIn(l.keeper.me.Term()) }
func (l log) Hold()             { l.keeper.match.session.Inputs.Hold() }
func (l log) Known() wire.Frame { return l.keeper.match.session.Inputs.Known() }

func (l log) Late() term.Slots { return l.keeper.match.input.lateness.late(l.keeper.roster.Now()) }

func (l log) Wide() bool { return l.keeper.match.session.Peers.Wide(l.keeper.roster.Now()) }

func (l log) RowsFrom(first wire.Frame) []byte {
	s := l.keeper.match.session
	return s.Inputs.AppendRows(nil, min(max(first, s.Inputs.Oldest()), s.Inputs.Known()), s.Inputs.Known())
}

func (l log) Extend(rows []byte) error { return l.keeper.match.session.Supply(rows, l.Current()) }
