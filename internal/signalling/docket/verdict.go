package docket

import (
	"slices"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// Verdict is the server's word on a match. Its JSON form is part of the database's format.
type Verdict struct {
	Game string `json:"game"`
	proto.MatchID
	DropIn bool `json:"dropIn,omitempty"`
	Agreed bool `json:"agreed"`
	// Verified is set if the referee has reproduced it from the exhibit of the Prover, or has caught Cheats.
	// Replay is the link of that exhibit's replay.
	Verified bool       `json:"verified,omitempty"`
	Prover   proto.ID   `json:"prover,omitempty"`
	Cheats   []proto.ID `json:"cheats,omitempty"`
	Replay   string     `json:"replay,omitempty"`
	// Practice is set if one person played against themselves.
	Practice bool `json:"practice,omitempty"`
	// Entrants are the members who have themselves said that they played, or vouched for input.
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
	// Subject is set for a site's member, and Rating if the match was rated.
	Subject string        `json:"subject,omitempty"`
	Rating  *proto.Rating `json:"rating,omitempty"`
	// Quit is set if they went before the others. Unless the rules have them win, they have lost.
	Quit bool `json:"quit,omitempty"`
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

// againstOneself reports whether all the people's seats are one account's or one machine's, and compete.
func (v Verdict) againstOneself() bool {
	r := v.Versions[0]
	people := slices.DeleteFunc(slices.Clone(r.Players), func(s proto.Standing) bool { return s.Member <= 0 })
	if len(people) < 2 {
		return false
	}
	if first, _ := v.Entrant(people[0].Member); slices.ContainsFunc(people, func(s proto.Standing) bool { return s.Member != people[0].Member }) {
		return first.Account != 0 && !slices.ContainsFunc(people, func(s proto.Standing) bool { return !v.isOf(s, first.Account) })
	}
	return !r.Cooperative && !slices.ContainsFunc(r.Players, func(s proto.Standing) bool { return s.Member < 0 })
}

// FateOfEntrant returns how the match ended for one machine's first player.
func (v Verdict) FateOfEntrant(e Entrant) proto.Fate {
	r := v.Versions[0]
	own := slices.IndexFunc(r.Players, func(s proto.Standing) bool { return s.Local == 0 && s.Member == int(e.ID) })
	switch {
	case !v.Agreed:
		return proto.Disputed
	case v.Practice:
		return proto.Practice
	case own < 0:
		return proto.Left
	case r.Players[own].Won && !r.Stopped:
		return proto.Won
	case e.Quit:
		return proto.Lost
	case r.Stopped:
		return proto.Stopped
	case r.Cooperative || slices.ContainsFunc(r.Players, func(s proto.Standing) bool { return s.Won }):
		return proto.Lost
	}
	return proto.Drawn
}

// FateOf returns how it ended for an account. One with several seats has the worst of their fates.
func (v Verdict) FateOf(account int64) proto.Fate {
	worstFirst := []proto.Fate{proto.Disputed, proto.Practice, proto.Lost, proto.Drawn, proto.Stopped, proto.Won, proto.Left}
	worst := len(worstFirst) - 1
	for _, e := range v.Entrants {
		if e.Account == account {
			worst = min(worst, slices.Index(worstFirst, v.FateOfEntrant(e)))
		}
	}
	return worstFirst[worst]
}

// Receipt returns what to tell a player who asks about the match.
func (v Verdict) Receipt() proto.Receipt {
	if !v.Agreed {
		return proto.Receipt{Closed: true, Disputed: true}
	}
	receipt := proto.Receipt{Closed: true, Result: &v.Versions[0].Result}
	if v.Verified {
		receipt.Ruling = &proto.Ruling{Replay: v.Replay, Ratings: map[proto.ID]*proto.Rating{}}
		for _, e := range v.Entrants {
			if e.Rating != nil {
				receipt.Ruling.Ratings[e.ID] = e.Rating
			}
		}
	}
	return receipt
}

// Past returns the match as an account's history has it.
func (v Verdict) Past(account int64) proto.PastMatch {
	past := proto.PastMatch{Fate: v.FateOf(account), Allies: []string{}, Opponents: []string{}, Replay: v.Replay}
	for _, e := range v.Entrants {
		if !v.Agreed && e.Account != account {
			past.Opponents = append(past.Opponents, e.Name)
		} else if e.Account == account && e.Rating != nil {
			past.Change = &e.Rating.Change
		}
	}
	r := v.Versions[0]
	isOwn := func(s proto.Standing) bool { return s.Local == 0 && v.isOf(s, account) }
	for _, s := range r.Players {
		sameTeam := func(own proto.Standing) bool { return isOwn(own) && s.Team != "" && s.Team == own.Team }
		switch {
		case !v.Agreed || s.Member == 0 || isOwn(s):
		case r.Cooperative || slices.ContainsFunc(r.Players, sameTeam):
			past.Allies = append(past.Allies, s.Name)
		default:
			past.Opponents = append(past.Opponents, s.Name)
		}
	}
	return past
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
			v.Entrants[i] = Entrant{ID: e.ID, Quit: e.Quit}
		}
	}
	return v
}

// Named returns the verdict with the server's names for the players, in place of those that were reported.
func (v Verdict) Named() Verdict {
	v.Versions = slices.Clone(v.Versions)
	for i := range v.Versions {
		r := &v.Versions[i]
		r.Players = slices.Clone(r.Players)
		for seat, s := range r.Players {
			if e, _ := v.Entrant(s.Member); s.Member > 0 && s.Local == 0 {
				r.Players[seat].Name = e.Name
			}
		}
	}
	return v
}
