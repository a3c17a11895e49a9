// Package limits counts what each address or account uses. Its types are safe for
// concurrent use.
package limits

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Quota bounds how much of something is held, in all and by each key.
type Quota[K comparable] struct {
	total int
	// share returns the most for one key, given what the others have left.
	share func(left int) int

	mu   sync.Mutex
	sum  int
	held map[K]int
}

// Verdict is the answer of a [Quota].
type Verdict int

// The verdicts.
const (
	Granted Verdict = iota
	OverShare
	OverTotal
)

// NewQuota returns a quota of which nothing is held.
func NewQuota[K comparable](total, each int) *Quota[K] {
	return &Quota[K]{total: total, share: func(int) int { return each }, held: map[K]int{}}
}

// NewSlidingQuota returns one in which a key may hold one part in so many of what the others
// leave. So however many keys take all they can, some is left.
func NewSlidingQuota[K comparable](total, parts int) *Quota[K] {
	return &Quota[K]{total: total, share: func(left int) int { return left / parts }, held: map[K]int{}}
}

// Take adds n to what a key holds, if that is allowed.
func (q *Quota[K]) Take(key K, n int) Verdict {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.held[key]+n > q.share(q.total-q.sum+q.held[key]):
		return OverShare
	case q.sum+n > q.total:
		return OverTotal
	}
	q.add(key, n)
	return Granted
}

// Add changes what a key holds, allowed or not. A negative n gives back.
func (q *Quota[K]) Add(key K, n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.add(key, n)
}

func (q *Quota[K]) add(key K, n int) {
	q.sum += n
	if q.held[key] += n; q.held[key] == 0 {
		delete(q.held, key)
	}
}

// Held returns how much all keys hold.
func (q *Quota[K]) Held() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.sum
}

// maxKeys bounds a Throttle's memory.
const maxKeys = 100_000

// Throttle bounds how often each key does something: a burst at once, and then
// at a steady rate.
type Throttle[K comparable] struct {
	perSecond rate.Limit
	burst     int

	mu      sync.Mutex
	buckets map[K]*rate.Limiter
}

// NewThrottle returns a throttle under which every key has its whole burst.
func NewThrottle[K comparable](burst int, perSecond float64) *Throttle[K] {
	return &Throttle[K]{perSecond: rate.Limit(perSecond), burst: burst, buckets: map[K]*rate.Limiter{}}
}

// Allow spends n of a key's allowance, if it has that much.
func (t *Throttle[K]) Allow(now time.Time, key K, n int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bucket(key).AllowN(now, n)
}

// Spent reports whether a key has no allowance left.
func (t *Throttle[K]) Spent(now time.Time, key K) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	bucket := t.buckets[key]
	return bucket != nil && bucket.TokensAt(now) < 1
}

func (t *Throttle[K]) bucket(key K) *rate.Limiter {
	if bucket := t.buckets[key]; bucket != nil {
		return bucket
	}
	if len(t.buckets) >= maxKeys {
		for other := range t.buckets { // Any one will do.
			delete(t.buckets, other)
			break
		}
	}
	t.buckets[key] = rate.NewLimiter(t.perSecond, t.burst)
	return t.buckets[key]
}

// Sweep forgets the keys whose allowance is whole again.
func (t *Throttle[K]) Sweep(now time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.buckets, func(_ K, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(t.burst) })
}

// What a byte rate allows for.
const (
	// MessageCost is the least that a message counts for.
	MessageCost = 256
	// BurstSeconds of allowance carry the largest state at once.
	BurstSeconds = 4
)
