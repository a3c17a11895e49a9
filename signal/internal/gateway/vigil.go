package gateway

import (
	"sync/atomic"
	"time"
)

// A server that has stood still for stumbleTime doubts every closed socket for as long again.
const stumbleTime = 2500 * time.Millisecond

// vigil notices that.
type vigil struct {
	started time.Time
	// awake is when the server was last seen to run, and woken when it last ran again after standing still.
	awake, woken atomic.Int64
}

func (v *vigil) note(now time.Time) {
	at := now.Sub(v.started)
	if at-time.Duration(v.awake.Load()) > stumbleTime {
		v.woken.Store(int64(at))
	}
	v.awake.Store(int64(at))
}

func (v *vigil) stumbled() bool {
	now, awake, woken := time.Since(v.started), time.Duration(v.awake.Load()), time.Duration(v.woken.Load())
	return now-awake > stumbleTime || woken > 0 && now-woken < stumbleTime
}
