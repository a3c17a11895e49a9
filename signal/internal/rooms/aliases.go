package rooms

import (
	"slices"
)

// Resolve returns the own code of the room on this server that a code leads to, or "".
func (g *Registry) Resolve(code string) string {
	if own, found := g.env.aliases.Load(code); found {
		return own.(string) //nolint:forcetypeassert // It holds nothing else.
	}
	if g.find(code) != nil {
		return code
	}
	return ""
}

// setAliases has the registry know a room by these codes. It needs the room's lock.
func (r *room) setAliases(codes []string) {
	if slices.Equal(codes, r.aliases) {
		return
	}
	known := &r.env.aliases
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
