package store

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
)

// tallies is the part of a room's record in which format 2 kept the results that were still open.
type tallies struct {
	Game    string `json:"game"`
	Tallies []struct {
		proto.MatchID
		Voices   []docket.Entrant `json:"voices"`
		Versions []docket.Version `json:"versions"`
	} `json:"tallies"`
}

// closeTallies makes results of those. The players who had yet to report are of an older
// release, and never will.
func closeTallies(tx handle) error {
	var results []Result
	err := tx.each(func(r row) error {
		var code string
		var record []byte
		var old tallies
		if err := r.Scan(&code, &record); err != nil {
			return err
		}
		err := json.Unmarshal(record, &old)
		for _, t := range old.Tallies {
			if len(t.Versions) > 0 {
				results = append(results, Result{
					ID: fmt.Sprintf("res_%x", hash(fmt.Sprint(code, t.MatchID))[:16]), Room: code, Ended: time.Now(), Announce: true,
					Verdict: docket.Verdict{
						Game: proto.GameID(old.Game), MatchID: t.MatchID, Entrants: t.Voices, Versions: t.Versions,
						Agreed: len(t.Versions) == 1 && !t.Versions[0].Unfinished,
					}.Named(),
				})
			}
		}
		return err
	}, "UPDATE rooms SET deciding = FALSE WHERE deciding RETURNING code, record")
	if err != nil {
		return err
	}
	return addResults(tx, results)
}
