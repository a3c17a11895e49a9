package stage

import (
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	"github.com/hindsight-netplay/hindsight/internal/words"
)

// Trouble passes on what goes wrong around a match that can go on. It is safe for concurrent use.
type Trouble struct {
	// Texts has a sentence or two for the player, for each.
	Texts chan string
	// Remarks has those that need saying only once, since the game plays as well as before.
	Remarks chan string
	told    sync.Map
}

// NewTrouble returns one with nothing to tell.
func NewTrouble() *Trouble {
	return &Trouble{Texts: make(chan string, 8), Remarks: make(chan string, 8)}
}

// Report passes a text on, unless too many wait.
func (t *Trouble) Report(text string) {
	select {
	case t.Texts <- text:
	default:
	}
}

// Mention passes a remark on, unless it has been made.
func (t *Trouble) Mention(text string) {
	if _, told := t.told.LoadOrStore(text, true); !told {
		select {
		case t.Remarks <- text:
		default:
		}
	}
}

// catch, when deferred, stops a panic in the game's code. It reports the first one of each job, which is a key of package words.
func (t *Trouble) catch(job string) {
	cause := recover()
	if cause == nil {
		return
	}
	if _, told := t.told.LoadOrStore(job, true); !told {
		fmt.Fprintf(os.Stderr, "panic in the game: %v\n%s", cause, debug.Stack())
		t.Report(words.Say(job, "detail", fmt.Sprint(cause)))
	}
}
