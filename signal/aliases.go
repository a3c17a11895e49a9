package signal

import (
	"errors"
	"slices"

	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// resolve returns the own code of the room that a code leads to, or "".
func (g *registry) resolve(code string) (string, error) {
	if own, found := g.aliases.Load(code); found {
		return own.(string), nil //nolint:forcetypeassert // It holds nothing else.
	}
	if g.find(code) != nil {
		return code, nil
	}
	if g.server.node == nil {
		return "", nil
	}
	own, err := g.server.store.RoomOf(code)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return own, err
}

// setAliases has the registry know a room by these codes. It needs the room's lock.
func (r *room) setAliases(codes []string) {
	if slices.Equal(codes, r.aliases) {
		return
	}
	known := &r.server.rooms.aliases
	for _, code := range codes {
		known.Store(code, r.code)
	}
	for _, code := range r.aliases {
		if !slices.Contains(codes, code) {
			known.Delete(code)
		}
	}
	r.aliases = codes
}
