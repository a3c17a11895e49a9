package rating

import (
	"math"
	"testing"
)

func TestThePapersWorkedExample(t *testing.T) {
	got := Rating{1500, 200, 0.06}.After([]Game{{Rating{1400, 30, 0}, 1}, {Rating{1550, 100, 0}, 0}, {Rating{1700, 300, 0}, 0}})
	// The paper rounds as it goes.
	if math.Abs(got.Value-1464.06) > 0.01 || math.Abs(got.Deviation-151.52) > 0.01 || math.Abs(got.Volatility-0.05999) > 0.00001 {
		t.Errorf("got %+v", got)
	}
}

func TestTeamsAndCrowds(t *testing.T) {
	at := func(value float64) *Rating { return &Rating{value, 100, 0.06} }
	ace, novice, left, right := at(1800), at(1200), at(1500), at(1500)
	Rate([]Side{{[]*Rating{ace, novice}, true}, {[]*Rating{left, right}, false}}, false)
	if gain := ace.Value - 1800; gain < 10 || math.Abs(novice.Value-1200-gain) > 0.01 || math.Abs(1500-left.Value-gain) > 0.01 {
		t.Errorf("even teams come to %v, %v, %v and %v", ace, novice, left, right)
	}

	winner, second, third := at(1500), at(1500), at(1500)
	Rate([]Side{{[]*Rating{second}, false}, {[]*Rating{winner}, true}, {[]*Rating{third}, false}}, false)
	if *second != *third || second.Value >= 1500 || winner.Value-1500 < 1.5*(1500-second.Value) {
		t.Errorf("three come to %v, %v and %v", winner, second, third)
	}

	strong, weak := at(1700), at(1300)
	if Rate([]Side{{Players: []*Rating{strong}}, {Players: []*Rating{weak}}}, true); strong.Value >= 1700 || weak.Value <= 1300 {
		t.Errorf("a draw comes to %v and %v", strong, weak)
	}
	if rested := at(1500).Rested(1e6); rested.Deviation != New.Deviation {
		t.Errorf("a long rest comes to %v", rested)
	}
}
