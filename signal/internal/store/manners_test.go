package store

import (
	"fmt"
	"testing"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func onlyTheLatestComplaintsAreKept(t *testing.T, s *Store) {
	for i := range maxComplaints {
		testenv.Check(t, s.writing().exec("INSERT INTO complaints VALUES ($1, NULL, NULL, $2, $3)", fmt.Sprint(i), i, encode(Complaint{ID: fmt.Sprint(i)})))
	}
	testenv.Check(t, s.Manners.Complain(Complaint{ID: "new"}, 0))
	if all := must(s.Manners.Complaints())(t); len(all) != maxComplaints || all[0].ID != "new" || all[len(all)-1].ID != "1" {
		t.Errorf("there are %d, from %+v", len(all), all[0])
	}
}
