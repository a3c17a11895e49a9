package lobby

import "time"

// A player whom a stranger waits for may do nothing for patience, or for idlePatience if they were elsewhere already.
const (
	patience     = time.Minute
	idlePatience = 10 * time.Second
)

// Stir notes that this machine's player has done something.
func (l *Lobby) Stir() { l.stirred = l.roster.Now() }

// Holdup returns how much longer this member may keep a stranger waiting, if it does. Call it on every tick.
func (l *Lobby) Holdup() (left time.Duration, holds bool) {
	if t := l.me.Term(); l.me.Seated() && !t.InMatch() && !l.roster.Server.Reserved() && !l.Ready(l.me.Slot()) {
		for slot, p := range l.me.Players {
			holds = holds || p.IsListed() && p.Listed().Circle != l.roster.Self.Listed().Circle && l.Ready(slot)
		}
	}
	if !holds || l.Obstacle().Missing != 0 {
		l.Stir()
		return 0, false
	}
	if l.roster.Server.Idle() {
		return idlePatience - l.roster.Since(l.stirred), true
	}
	return patience - l.roster.Since(l.stirred), true
}
