package limits

import (
	"testing"
	"time"
)

func TestQuota(t *testing.T) {
	q := NewQuota[string](5, 3)
	for i, step := range []struct {
		key  string
		n    int
		want Verdict
	}{{"a", 3, Granted}, {"a", 1, OverShare}, {"b", 3, OverTotal}, {"b", 2, Granted}} {
		if got := q.Take(step.key, step.n); got != step.want {
			t.Errorf("step %d: got %v, want %v", i, got, step.want)
		}
	}
	q.Add("a", -3)
	q.Add("b", -2)
	if q.Held() != 0 || len(q.held) != 0 {
		t.Errorf("left over: %v", q.held)
	}
}

func TestThrottleRecoversAndForgets(t *testing.T) {
	throttle, now := NewThrottle[string](2, 1), time.Unix(1000, 0)
	for i := range 3 {
		if allowed := throttle.Allow(now, "a", 1); allowed != (i < 2) {
			t.Errorf("attempt %d: allowed %v", i, allowed)
		}
	}
	throttle.Sweep(now)
	if throttle.Spent(now, "b") || !throttle.Spent(now, "a") || throttle.Spent(now.Add(time.Second), "a") {
		t.Error("a should have to wait a second, and b not")
	}
	if throttle.Sweep(now.Add(3 * time.Second)); len(throttle.buckets) != 0 {
		t.Error("a key with its whole allowance is remembered")
	}
}

func TestThrottleMemoryIsBounded(t *testing.T) {
	throttle := NewThrottle[int](1, 1)
	for key := range maxKeys + 10 {
		throttle.Allow(time.Unix(1000, 0), key, 1)
	}
	if len(throttle.buckets) != maxKeys {
		t.Errorf("%d keys", len(throttle.buckets))
	}
}

func TestGreedyKeysLeaveSomeOfASlidingQuota(t *testing.T) {
	q := NewSlidingQuota[int](512, 4)
	for key := range 12 {
		for q.Take(key, 1) == Granted {
		}
	}
	if got := q.Take(12, 4); got != Granted || q.held[0] != 128 {
		t.Errorf("got %v, with %v", got, q.held)
	}
}
