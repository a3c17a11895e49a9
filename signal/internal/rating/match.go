package rating

import (
	"math"
	"slices"
)

// Side is a team, or a player who is in none.
type Side struct {
	Players []*Rating
	Won     bool
}

// mean stands for a side as if it were one player.
func (s Side) mean() (mean Rating) {
	for _, p := range s.Players {
		mean.Value += p.Value / float64(len(s.Players))
		mean.Deviation += p.Deviation * p.Deviation / float64(len(s.Players))
	}
	mean.Deviation = math.Sqrt(mean.Deviation)
	return mean
}

// Rate changes the players' ratings by one match, which is a draw if drawn is set. Otherwise two sides
// that have both won, or both lost, say nothing of each other. A player is expected to do as well as their team.
func Rate(sides []Side, drawn bool) {
	var means []Rating
	for _, side := range sides {
		means = append(means, side.mean())
	}
	for i, side := range sides {
		var games []Game
		for j, other := range sides {
			switch {
			case i == j:
			case drawn:
				games = append(games, Game{means[j], 0.5})
			case side.Won && !other.Won:
				games = append(games, Game{means[j], 1})
			case other.Won && !side.Won:
				games = append(games, Game{means[j], 0})
			}
		}
		for _, p := range side.Players {
			own := slices.Clone(games)
			for k := range own {
				own[k].Opponent.Value += p.Value - means[i].Value
			}
			if len(own) > 0 {
				*p = p.After(own)
			}
		}
	}
}
