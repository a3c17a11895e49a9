package stage

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

// Trouble passes on what goes wrong around a match that can go on. It is safe for concurrent use.
type Trouble struct {
	// Texts has a sentence or two for the player, for each.
	Texts chan string
	told  sync.Map
}

// NewTrouble returns one with nothing to tell.
func NewTrouble() *Trouble { return &Trouble{Texts: make(chan string, 8)} }

// Report passes a text on, unless too many wait.
func (t *Trouble) Report(text string) {
	select {
	case t.Texts <- text:
	default:
	}
}

// catch, when deferred, stops a panic in the game's code. It reports the first one of each job.
func (t *Trouble) catch(job string) {
	cause := recover()
	if cause == nil {
		return
	}
	if _, told := t.told.LoadOrStore(job, true); !told {
		fmt.Fprintf(os.Stderr, "panic as the game was to %s: %v\n%s", job, cause, debug.Stack())
		t.Report(fmt.Sprintf("The game failed to %s (%v). The match goes on; please tell the game's author.", job, cause))
	}
}
