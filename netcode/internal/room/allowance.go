package room

import "time"

// allowance counts what someone does within a period.
type allowance struct {
	since time.Duration
	spent int
}

// spend reports whether one more is within the limit.
func (a *allowance) spend(now time.Duration, limit int) bool {
	const period = 10 * time.Second
	if now-a.since > period {
		*a = allowance{since: now}
	}
	a.spent++
	return a.spent <= limit
}
