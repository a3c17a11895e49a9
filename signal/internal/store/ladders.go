package store

import (
	"cmp"
	"database/sql"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/signal/internal/rating"
)

// restPeriod without a match makes a rating less certain.
const restPeriod = 7 * 24 * time.Hour

// Ladders is the part of a Store that has ratings and best scores.
type Ladders struct{ database *database }

// Rating returns an account's in a game, or 0.
func (s Ladders) Rating(account int64, game string) (int, error) {
	return single[int](s.database.reading().row("SELECT COALESCE(max(value), 0) FROM ratings WHERE account = $1 AND game = $2", account, proto.Series(game)))
}

// Of returns a page of a game's ladder, and an account's own places.
func (s Ladders) Of(game string, page int, account int64) (*proto.Ladder, error) {
	ratings, ratingsErr := s.table("ratings", "matches, ''", proto.Series(game), page, account)
	scores, scoresErr := s.table("scores", "0, replay", proto.Series(game), page, account)
	return &proto.Ladder{Ratings: ratings, Scores: scores}, cmp.Or(ratingsErr, scoresErr)
}

func (s Ladders) table(name, details, game string, page int, account int64) (t proto.Table, err error) {
	scan := func(r row) (rung proto.Rung, err error) {
		var replay sql.NullString
		err = r.Scan(&rung.Name, &rung.Value, &rung.Matches, &replay)
		rung.Replay = replay.String
		return rung, err
	}
	db, columns := s.database.reading(), "SELECT name, value, "+details
	above := func(value int) int {
		n, _ := single[int](db.row("SELECT count(*) FROM "+name+" WHERE game = $1 AND value > $2", game, value)) // The handle keeps any failure.
		return n
	}
	t.Top, _ = list(db, scan, columns+" FROM (SELECT * FROM "+name+` WHERE game = $1 ORDER BY value DESC, account LIMIT $2 OFFSET $3) AS page
		JOIN accounts ON id = account ORDER BY value DESC, account`, game, proto.LadderPage, page*proto.LadderPage)
	for i := range t.Top {
		switch rung := &t.Top[i]; {
		case i == 0:
			rung.Place = 1 + above(rung.Value)
		case rung.Value == t.Top[i-1].Value:
			rung.Place = t.Top[i-1].Place
		default:
			rung.Place = 1 + page*proto.LadderPage + i
		}
	}
	if own, err := scan(db.row(columns+" FROM "+name+" JOIN accounts ON id = account WHERE game = $1 AND account = $2", game, account)); err == nil {
		own.Place, t.Own = 1+above(own.Value), &own
	}
	t.Players = above(math.MinInt32 - 1)
	return t, *db.failed
}

// rank enters a new result in its game's ladder, if it counts there. Its accounts are locked.
func rank(tx handle, r *Result) error {
	end := r.Versions[0].Result
	people := slices.DeleteFunc(slices.Clone(end.Players), func(s proto.Standing) bool { return s.Member <= 0 })
	switch {
	case !r.Verified || r.Practice || end.Continued || end.Stopped:
		return nil
	case end.Cooperative || len(end.Players) == 1:
		return score(tx, r, people)
	case r.DropIn: // A loser is free to leave.
		return nil
	}
	return rate(tx, r, people)
}

// score makes a replay public, so it takes no match with a guest in it.
func score(tx handle, r *Result, people []proto.Standing) (err error) {
	if r.Versions[0].Forfeit || slices.ContainsFunc(r.Entrants, func(e docket.Entrant) bool { return e.Account == 0 }) {
		return nil
	}
	for _, s := range people {
		if e, found := r.Entrant(s.Member); found && s.Local == 0 {
			err = cmp.Or(err, tx.exec(`INSERT INTO scores VALUES ($1, $2, $3, NULLIF($4, '')) ON CONFLICT (account, game)
				DO UPDATE SET value = excluded.value, replay = excluded.replay WHERE excluded.value > scores.value`, e.Account, proto.Series(r.Game), s.Score, r.Replay))
		}
	}
	return err
}

// rate leaves out guests, further local players and computers. An account with two seats has its first.
func rate(tx handle, r *Result, people []proto.Standing) error {
	var sides []rating.Side
	teams, before, after := map[string]int{}, map[int64]rating.Rating{}, map[int64]*rating.Rating{}
	for _, s := range people {
		e, _ := r.Entrant(s.Member)
		if e.Account == 0 || s.Local > 0 || after[e.Account] != nil {
			continue
		}
		known, err := ratingOf(tx, e.Account, r.Game)
		if err != nil {
			return err
		}
		if _, found := teams[s.Team]; s.Team == "" || !found {
			teams[s.Team], sides = len(sides), append(sides, rating.Side{Won: r.FateOf(e.Account) == proto.Won})
		}
		side := &sides[teams[s.Team]]
		before[e.Account], after[e.Account], side.Players = known, &known, append(side.Players, &known)
	}
	drawn := !slices.ContainsFunc(r.Accounts(), func(account int64) bool { return r.FateOf(account) != proto.Drawn })
	rating.Rate(sides, drawn)

	var err error
	for i, e := range r.Entrants {
		if now := after[e.Account]; now != nil && *now != before[e.Account] {
			value := int(math.Round(now.Value))
			r.Entrants[i].Rating = &proto.Rating{Rating: value, Change: value - int(math.Round(before[e.Account].Value))}
			err = cmp.Or(err, tx.exec(`INSERT INTO ratings VALUES ($1, $2, $3, 1, $4, $5, $6, {now}) ON CONFLICT (account, game) DO UPDATE
				SET value = $3, matches = ratings.matches + 1, exact = $4, deviation = $5, volatility = $6, at_ms = excluded.at_ms`,
				e.Account, proto.Series(r.Game), value, now.Value, now.Deviation, now.Volatility))
			delete(after, e.Account)
		}
	}
	return err
}

func ratingOf(tx handle, account int64, game string) (r rating.Rating, err error) {
	var restMs int64
	err = tx.row("SELECT exact, deviation, volatility, {now} - at_ms FROM ratings WHERE account = $1 AND game = $2", account, proto.Series(game)).
		Scan(&r.Value, &r.Deviation, &r.Volatility, &restMs)
	if errors.Is(err, ErrNotFound) {
		return rating.New, nil
	}
	return r.Rested(float64(max(restMs, 0) / restPeriod.Milliseconds())), err
}
