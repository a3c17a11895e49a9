package headless

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hindsight-netplay/hindsight/internal/job"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/netsim"
	"github.com/hindsight-netplay/hindsight/wasm/internal/cost"
)

func runSim[S, I any](ctx context.Context, game netcode.Game[S, I], s job.Sim, elsewhere secondProcess, p printer) error {
	if err := cmp.Or(checkLoss(s.Loss), job.CheckDestination(s.Record)); err != nil {
		return err
	}
	var (
		report netsim.Report
		worst  cost.Report
	)
	done := make(chan error, 1)
	go func() {
		var err error
		if report, err = simulate(game, s, elsewhere); err == nil && report.Agreed {
			worst, err = measure(game, report.Replay)
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return errors.New("the simulation was interrupted")
	case err := <-done:
		if err != nil {
			return err
		}
	}

	if report.Agreed {
		p.cost(worst)
	}
	p.result(report, fmt.Sprintf(reportFormat, report.Agreed, report.Frames, report.Stalls, report.InputDelay,
		report.RollbackMean, report.RollbackMax, report.WireBytesPerSecond))
	if s.Record != "" {
		if err := job.WriteFile(s.Record, report.Replay, 0o644); err != nil {
			return err
		}
	}
	if !report.Agreed {
		return errors.New("the players came to different states: run `hindsight vet`, or netcode.SyncTest with other seeds")
	}
	return nil
}

// simulate runs SyncTest too. A room shows only the effects of a fault in the game, and not all of those.
func simulate[S, I any](game netcode.Game[S, I], s job.Sim, elsewhere secondProcess) (netsim.Report, error) {
	const maxSyncFrames = 3600
	syncTest := func(frames int) error {
		return netcode.SyncTest(game, netcode.SyncOptions{Frames: frames, Seed: s.Seed, Elsewhere: elsewhere})
	}
	run := func(frames int) (netsim.Report, error) {
		return netsim.Run(game, netsim.Config{
			Players: s.Players, Frames: frames, Seed: s.Seed, Computer: s.Computer, Analog: s.Analog,
			Network: netsim.Network{RTT: s.RTT, Jitter: s.Jitter, Loss: s.Loss, Burst: s.Burst, Drift: s.Drift, Bandwidth: s.Bandwidth},
		})
	}
	if _, err := run(min(s.Frames, 1)); err != nil { // So a wrong flag does not wait for the whole test.
		return netsim.Report{}, cmp.Or(syncTest(60), err)
	}
	if err := syncTest(min(s.Frames, maxSyncFrames)); err != nil {
		return netsim.Report{}, err
	}
	return run(s.Frames)
}

// measure returns the cost of the dearest part of a match.
func measure[S, I any](game netcode.Game[S, I], data []byte) (worst cost.Report, err error) {
	const parts = 4
	var meter cost.Meter[S, I]
	replay, err := netcode.OpenReplay(meter.Watch(game), data)
	for part := netcode.Tick(1); err == nil && part <= parts; part++ {
		var r cost.Report
		if err = replay.Seek(replay.End() * part / parts); err == nil {
			r, err = meter.Report(replay.State())
		}
		if r.BrowserTick > worst.BrowserTick {
			worst = r
		}
	}
	return worst, err
}

const reportFormat = `agreed              %t
frames              %d
stalls              %d
inputDelay          %d
rollbackMean        %.2f
rollbackMax         %d
wireBytesPerSecond  %.0f`
