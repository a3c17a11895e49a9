package hub

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Verdict is the server's word on a match. Its JSON form is part of the database's format.
type Verdict struct {
	Game string `json:"game"`
	proto.MatchID
	Agreed bool `json:"agreed"`
	// Entrants are the members who have themselves said that they played.
	Entrants []Entrant `json:"entrants"`
	// Versions has what they reported, and exactly one if they agreed.
	Versions []Version `json:"versions"`
}

// Entrant is a member who has played in a match.
type Entrant struct {
	ID   proto.ID `json:"id"`
	Name string   `json:"name"`
	// Account is 0 for a guest.
	Account int64 `json:"account,omitempty"`
}

// Version is a result, and the members who have reported it.
type Version struct {
	proto.Result
	By []proto.ID `json:"by"`
}

// Entrant returns the one whom a seat's Member stands for.
func (v Verdict) Entrant(member int) (_ Entrant, found bool) {
	if i := slices.IndexFunc(v.Entrants, func(e Entrant) bool { return int(e.ID) == member }); i >= 0 {
		return v.Entrants[i], true
	}
	return Entrant{}, false
}

// Accounts returns those of the entrants, each once.
func (v Verdict) Accounts() (accounts []int64) {
	for _, e := range v.Entrants {
		if e.Account != 0 && !slices.Contains(accounts, e.Account) {
			accounts = append(accounts, e.Account)
		}
	}
	return accounts
}

func (v Verdict) isOf(s proto.Standing, account int64) bool {
	e, _ := v.Entrant(s.Member)
	return e.Account == account
}

// FateOf returns how the match ended for an account.
func (v Verdict) FateOf(account int64) proto.Fate {
	r := v.Versions[0]
	own := slices.IndexFunc(r.Players, func(s proto.Standing) bool { return s.Local == 0 && v.isOf(s, account) })
	switch {
	case !v.Agreed:
		return proto.Disputed
	case own < 0:
		return proto.Left
	case r.Stopped:
		return proto.Stopped
	case r.Players[own].Won:
		return proto.Won
	case r.Cooperative || slices.ContainsFunc(r.Players, func(s proto.Standing) bool { return s.Won }):
		return proto.Lost
	}
	return proto.Drawn
}

// OthersThan returns the names of those whom an account played with. In a dispute, only the entrants are sure.
func (v Verdict) OthersThan(account int64) []string {
	names := []string{}
	for _, e := range v.Entrants {
		if !v.Agreed && e.Account != account {
			names = append(names, e.Name)
		}
	}
	for _, s := range v.Versions[0].Players {
		if v.Agreed && s.Member != 0 && (s.Local > 0 || !v.isOf(s, account)) {
			names = append(names, s.Name)
		}
	}
	return names
}

// Without returns the verdict with no trace of an account. Its companions' names and the
// headlines go too, since those may have its name in them.
func (v Verdict) Without(account int64) Verdict {
	v.Versions = slices.Clone(v.Versions)
	for i := range v.Versions {
		r := &v.Versions[i]
		r.Headline, r.Players = "", slices.Clone(r.Players)
		for seat, s := range r.Players {
			if v.isOf(s, account) {
				r.Players[seat].Name = ""
			}
		}
	}
	v.Entrants = slices.Clone(v.Entrants)
	for i, e := range v.Entrants {
		if e.Account == account {
			v.Entrants[i] = Entrant{ID: e.ID}
		}
	}
	return v
}
