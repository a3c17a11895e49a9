package pilot_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/engine/fixed"
	"github.com/hindsight-netplay/hindsight/engine/internal/pilot"
)

// bestShare is the most of its matches that any fleet may win.
const bestShare = 0.65

// entrant is a fleet in a tournament. A draw counts as half a win.
type entrant struct {
	fleet        []int
	wins, played float64
}

func (e *entrant) share() float64 { return e.wins / e.played }

func (e *entrant) String() string {
	var names []string
	for _, pick := range e.fleet {
		names = append(names, game.Lobby.Choices[0].Options[pick].Label)
	}
	return strings.Join(names, " ")
}

// legalFleets returns every fleet that the lobby allows, in one order each.
func legalFleets() [][]int {
	choice := game.Lobby.Choices[0]
	var fleets [][]int
	var extend func(fleet []int, from int)
	extend = func(fleet []int, from int) {
		for pick := from; pick < len(choice.Options); pick++ {
			if longer := append(slices.Clone(fleet), pick); choice.Check(longer) == nil {
				fleets = append(fleets, longer)
				extend(longer, pick)
			}
		}
	}
	extend(nil, 0)
	return fleets
}

// tournament has every fleet meet every other once a round, with its ships in
// random order. It returns them best first, and fails if one wins too often.
func tournament(tb testing.TB, fleets [][]int, rounds int) []*entrant {
	tb.Helper()
	const seed = 1
	random := fixed.Rand(seed)
	shuffled := func(fleet []int) []int {
		var order []int
		for i, pick := range fleet {
			order = slices.Insert(order, random.IntN(i+1), pick)
		}
		return order
	}
	var field []*entrant
	for _, fleet := range fleets {
		field = append(field, &entrant{fleet: fleet})
	}
	matches, frames := 0, 0
	for range rounds {
		for i, a := range field {
			for _, b := range field[:i] {
				end := playOut(duel(shuffled(a.fleet), shuffled(b.fleet), random.Uint64()), pilot.Fly)
				for seat, e := range []*entrant{a, b} {
					e.played++
					if end.Winners.Has(seat) {
						e.wins++
					} else if end.Winners == 0 {
						e.wins += 0.5
					}
				}
				matches, frames = matches+1, frames+int(end.Frame)
			}
		}
	}

	slices.SortStableFunc(field, func(a, b *entrant) int { return cmp.Compare(b.share(), a.share()) })
	tb.Logf("%d fleets, %d matches of %d s on average, seed %d", len(field), matches, frames/matches/game.TickRate, seed)
	for _, e := range field {
		tb.Logf("%4.1f%%  %v", 100*e.share(), e)
		if e.share() > bestShare {
			tb.Errorf("%v wins %.1f%% of its matches", e, 100*e.share())
		}
	}
	return field
}

// TestBalanceOfShips is the quick check: each ship alone, as many of each as
// the budget buys, and the default fleet.
func TestBalanceOfShips(t *testing.T) {
	choice := game.Lobby.Choices[0]
	fleets := [][]int{choice.Default}
	for pick, option := range choice.Options {
		fleets = append(fleets, []int{pick}, slices.Repeat([]int{pick}, min(choice.Budget/option.Cost, choice.Max)))
	}
	tournament(t, fleets, 15)
}

// BenchmarkBalance is the full tournament, which takes minutes. With -v it lists
// every fleet.
func BenchmarkBalance(b *testing.B) {
	for b.Loop() {
		field := tournament(b, legalFleets(), 6)
		b.ReportMetric(100*field[0].share(), "best-%")
		b.ReportMetric(100*field[len(field)-1].share(), "worst-%")
	}
}
