package page

import (
	"syscall/js"
	"time"

	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/wasm/internal/cost"
	"github.com/hindsight-netplay/hindsight/wasm/internal/statetree"
	"github.com/hindsight-netplay/hindsight/wasm/internal/timeline"
)

// A workbench makes a program one of the players of /dev.
type workbench[S, I any] struct {
	timeline timeline.Timeline[S, I]
	meter    cost.Meter[S, I]
	// cost has the rows of the latest report, and measures is set when another is wanted.
	cost     [][2]string
	measures bool
	// steered is set while the author plays this one.
	steered  bool
	computer func(state *S, seat int) I // or nil
}

// see takes the newest state, at each tick.
func (w *workbench[S, I]) see(state *S) {
	if w.measures {
		if report, err := w.meter.Report(state); err == nil { // The match says why a state can't be saved.
			w.cost, w.measures = report.Rows(), false
		}
	}
}

func (w *workbench[S, I]) autopilot(state *S, seat int) (none I) {
	if w.computer == nil {
		return none
	}
	return w.computer(state, seat)
}

func (b *bridge[S, I]) devMethods() map[string]method {
	methods := onlyIf(func() bool { return b.workbench != nil }, map[string]method{
		"steer":    action(b.steer),
		"timeline": func(args []js.Value) any { return toJSON(b.workbench.timeline.Since(netcode.Tick(args[0].Int()))) },
		"inspect":  b.inspect,
		"cost": func([]js.Value) any {
			b.workbench.measures = true
			return toJSON(b.workbench.cost)
		},
	})
	methods["develop"] = action(b.develop)
	return methods
}

func (b *bridge[S, I]) steer(args []js.Value) {
	if b.workbench.steered = args[0].Bool(); b.room != nil {
		b.room.Autoplay(!b.workbench.steered)
	}
}

func (b *bridge[S, I]) develop([]js.Value) {
	b.workbench = &workbench[S, I]{computer: b.game.Computer}
	b.canvas.start()
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			if b.room != nil {
				status := b.room.Status()
				b.workbench.timeline.SetLead(int(status.Frame - status.Confirmed))
			}
		}
	}()
}

// inspect returns one level of the state that the replay stands at.
func (b *bridge[S, I]) inspect(args []js.Value) any {
	var nodes []statetree.Node
	if b.replay != nil {
		b.replay.Scene(func(scene *ui.Scene[S]) { nodes = statetree.Below(scene.State, fromObject[[]string](args[0])) })
	}
	return toJSON(nodes)
}
