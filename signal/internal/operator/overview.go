package operator

import (
	"cmp"
	"encoding/json"
	"net/netip"
	"slices"
	"strings"

	"github.com/hindsight-netplay/hindsight/internal/platform/lan"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/store"
)

// Overview is what the page shows. Rooms and Bans hold as many of those that
// match the page's filter as fit in a message.
type Overview struct {
	Connections int               `json:"connections"`
	RoomCount   int               `json:"roomCount"`
	Rooms       []Room            `json:"rooms"`
	Bans        []store.Ban       `json:"bans"`
	Reports     []store.Complaint `json:"reports"`
	// Omitted counts the matches that did not fit.
	Omitted int `json:"omitted"`
	// Nodes counts the servers that it covers, and Out has the addresses of those that it should too.
	Nodes int      `json:"nodes"`
	Out   []string `json:"out"`
}

// Room is a live room. ID is its name in the log.
type Room struct {
	Code    string   `json:"code"`
	ID      string   `json:"id"`
	Game    string   `json:"game"`
	Playing bool     `json:"playing"`
	Locked  bool     `json:"locked"`
	Members []Member `json:"members"`
}

// Member is a player or a spectator. Address is known while they are online.
type Member struct {
	ID      proto.ID `json:"id"`
	Name    string   `json:"name"`
	Address string   `json:"address"`
	Account bool     `json:"account"`
	Admin   bool     `json:"admin"`
	Seated  bool     `json:"seated"`
	Online  bool     `json:"online"`

	// Bystanders counts the other guests who are online from the network that a ban on this
	// one would apply to, and SomeBystanders names a few.
	Bystanders     int      `json:"bystanders,omitempty"`
	SomeBystanders []string `json:"someBystanders,omitempty"`
}

// Online counts the members who are.
func (r Room) Online() (n int) {
	for _, m := range r.Members {
		if m.Online {
			n++
		}
	}
	return n
}

// Survey is what the servers of a service have now.
type Survey struct {
	Rooms              []Room
	Connections, Nodes int
	Out                []string
}

// NewOverview keeps the rooms, bans and reports in which some text contains the filter.
func NewOverview(s Survey, bans []store.Ban, reports []store.Complaint, filter string) *Overview {
	filter = strings.ToLower(strings.TrimSpace(filter))
	matches := func(texts ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), filter) })
	}
	slices.SortFunc(s.Rooms, func(a, b Room) int { return cmp.Or(b.Online()-a.Online(), cmp.Compare(a.Code, b.Code)) })
	findBystanders(s.Rooms)
	o := &Overview{Connections: s.Connections, RoomCount: len(s.Rooms), Nodes: s.Nodes, Out: s.Out}
	o.Rooms = fit(o, s.Rooms, proto.MaxMessageBytes/2, func(r Room) bool {
		return matches(r.Code, r.ID, r.Game) || slices.ContainsFunc(r.Members, func(m Member) bool { return matches(m.Name, m.Address) })
	})
	o.Bans = fit(o, bans, proto.MaxMessageBytes/5, func(b store.Ban) bool { return matches(b.Subject, b.Name) })
	o.Reports = fit(o, reports, proto.MaxMessageBytes/4, func(c store.Complaint) bool { return matches(c.Subject, c.Name, c.By, c.Game) })
	return o
}

func findBystanders(rooms []Room) {
	const named = 4
	guests := map[netip.Addr][]*Member{}
	for _, r := range rooms {
		for i, m := range r.Members {
			if address, err := netip.ParseAddr(m.Address); err == nil && !m.Account {
				guests[lan.Network(address)] = append(guests[lan.Network(address)], &r.Members[i])
			}
		}
	}
	for _, neighbours := range guests {
		for _, m := range neighbours {
			m.Bystanders = len(neighbours) - 1
			for _, other := range neighbours[:min(len(neighbours), named)] {
				if other != m {
					m.SomeBystanders = append(m.SomeBystanders, other.Name)
				}
			}
		}
	}
}

func fit[T any](o *Overview, all []T, bytes int, wanted func(T) bool) []T {
	kept := []T{}
	for _, one := range all {
		if !wanted(one) {
			continue
		}
		if bytes > 0 {
			text, _ := json.Marshal(one) // It is plain data.
			bytes -= len(text) + len(",")
		}
		if bytes > 0 {
			kept = append(kept, one)
		} else {
			o.Omitted++
		}
	}
	return kept
}
