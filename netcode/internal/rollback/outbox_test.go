package rollback

import (
	"errors"
	"testing"
	"time"
)

func TestOutboxRefusesTheFirstCommandPastALimit(t *testing.T) {
	o := &Outbox{slots: map[int]int{0: 0}}
	for period := range MaxWaitingBytes / rateBytes {
		now := time.Duration(period) * ratePeriod
		for i := range rateBytes / leastCost {
			if _, err := o.Post(now, 0, nil); err != nil {
				t.Fatalf("command %d of period %d: %v", i, period, err)
			}
		}
		if _, err := o.Post(now, 0, nil); !errors.Is(err, ErrTooFast) {
			t.Errorf("one more in period %d: %v", period, err)
		}
	}
	if _, err := o.Post(2*ratePeriod, 0, nil); !errors.Is(err, ErrBacklog) {
		t.Errorf("with %d bytes waiting: %v", MaxWaitingBytes, err)
	}
}
