package hub

import "github.com/hindsight-netplay/hindsight/internal/signalling/proto"

// A room has its own code, and further codes that strangers get in its place: one in the list
// of rooms, and one for each who has come that way. So what a stranger knows is no lasting key, and
// the code that someone comes by tells whose friend they are.

// entrance is how a newcomer has come.
type entrance struct {
	// stranger is set if they are nobody's friend. Otherwise they are of circle.
	stranger bool
	circle   proto.ID
	// aliased is set if they don't know the room's own code.
	aliased bool
}

func (r *Room) entranceOf(join proto.Join) (_ entrance, open bool) {
	s := &r.strangers
	switch {
	case r.reserved != "":
		return entrance{stranger: true}, true
	case join.Room == "" && join.Quick && r.lastID > 0:
		return entrance{stranger: true, aliased: !s.quick}, true
	case join.Room == "" || join.Room == r.code:
		return entrance{stranger: s.mixed}, true
	case join.Room == s.listed:
		return entrance{stranger: true, aliased: true}, true
	}
	for _, m := range r.members {
		if m.alias == join.Room {
			return entrance{circle: m.Circle, aliased: true}, m.Online || s.public()
		}
	}
	return entrance{}, false
}

func (r *Room) enter(m *member, by entrance) {
	if m.Circle = by.circle; by.stranger {
		m.Circle = m.ID
	}
	if by.aliased {
		m.alias = proto.NewCode()
	} else if by.stranger {
		r.strangers.mixed = true
	}
}

// Aliases returns the codes that lead here, besides the room's own.
func (r *Room) Aliases() (codes []string) {
	if r.strangers.public() {
		codes = append(codes, r.strangers.listed)
	}
	for _, m := range r.members {
		if m.alias != "" {
			codes = append(codes, m.alias)
		}
	}
	return codes
}

// Trusts is proto.Member.Trusts.
func (r *Room) Trusts(a, b proto.ID) bool {
	from, to := r.byID(a), r.byID(b)
	return from != nil && to != nil && from.Trusts(to.Member)
}

// Friends reports whether two members came by each other's invites.
func (r *Room) Friends(a, b proto.ID) bool {
	one, other := r.byID(a), r.byID(b)
	return one != nil && other != nil && one.Circle == other.Circle
}
