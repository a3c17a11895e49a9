package netsim

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/docket"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/internal/bridge"
	"github.com/hindsight-netplay/hindsight/netcode/internal/plain"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
)

// Config describes a match for [Run].
type Config struct {
	Players int
	// Frames is how many every player must confirm, unless the match ends first.
	Frames  int
	Seed    uint64
	Network Network
	Outages []Outage
	// Computer has the game's Computer choose each player's input, and its Think their commands. Otherwise that
	// changes at random every 6 to 10 frames.
	Computer bool
	// Analog moves each of the input's axes a little on every frame, as a mouse or a stick
	// does. An axis is an integer that is signed, or has 16 bits or more.
	Analog bool
	// Refereed gives the server a referee, so that the players vouch for their input.
	Refereed bool
}

// Server stands for the signalling server in an [Outage].
const Server = -1

// Outage drops every packet in one direction for a while.
type Outage struct {
	// From and To are seats, or [Server].
	From, To int
	// Start counts from the start of the match.
	Start, Length time.Duration
}

// Report is what [Run] measured. All but Agreed, Frames and Replay leave out the
// first two seconds, in which input delay and time sync settle.
type Report struct {
	// Agreed is set if no player saw a desync, and all came to the states that their
	// inputs give when played offline.
	Agreed bool `json:"agreed"`
	// Frames counts those that every player confirmed.
	Frames int `json:"frames"`
	// Stalls is the most ticks that any one player spent waiting.
	Stalls int `json:"stalls"`
	// InputDelay is the longest that any player had, in frames.
	InputDelay int `json:"inputDelay"`
	// RollbackMean is the mean number of frames that a correction simulated again, and
	// RollbackMax the most, in the whole match.
	RollbackMean float64 `json:"rollbackMean"`
	RollbackMax  int     `json:"rollbackMax"`
	// WireBytesPerSecond is the mean for one link and direction, on both channels, with
	// 98 bytes of overhead for each message.
	WireBytesPerSecond float64 `json:"wireBytesPerSecond"`
	// Replay is the first player's recording.
	Replay []byte `json:"-"`
	// Hearing is set if the match has ended, and the referee has verified it. It is what referee.Answer was asked.
	Hearing []byte `json:"-"`
}

const warmUp = 2 * time.Second

// Run plays one match, from an empty room on. The same config gives the same report.
// It returns an error if the config is not valid, or the players could not get that far,
// as when the game panics.
func Run[S, I any](g netcode.Game[S, I], cfg Config) (Report, error) {
	g = g.WithDefaults()
	if err := bridge.CheckPlayers(g.Title, g.MinPlayers, g.MaxPlayers, cfg.Players); err != nil {
		return Report{}, err
	}
	read := mash[S, I]
	switch {
	case cfg.Frames < 1:
		return Report{}, errors.New("a match needs at least one frame")
	case slices.ContainsFunc(cfg.Outages, func(o Outage) bool { return min(o.From, o.To) < Server || max(o.From, o.To) >= cfg.Players }):
		return Report{}, errors.New("an outage must be between seats of the match, or the server")
	case cfg.Computer && !g.HasComputer():
		return Report{}, fmt.Errorf("%s has no computer player", g.Title)
	case cfg.Computer && cfg.Analog:
		return Report{}, errors.New("the input can be the computer's or analog, but not both")
	case cfg.Analog && !slices.ContainsFunc(plain.Fields[I](), isAxis):
		return Report{}, fmt.Errorf("the input of %s has no axis to move: that is a float, a signed integer, or one of 16 bits or more", g.Title)
	case cfg.Analog:
		read = analog[S, I]
	case cfg.Computer && g.Computer == nil:
		read = func(int, *rand.Rand) func(*S, int) I { return func(*S, int) (none I) { return none } }
	case cfg.Computer:
		read = func(int, *rand.Rand) func(*S, int) I { return g.Computer }
	}
	w, err := newWorld(g, cfg.Seed, cfg.Network, read)
	if err != nil {
		return Report{}, err
	}
	var hearing []byte
	if cfg.Refereed {
		w.server.referee = func(h *docket.Hearing) docket.Answer {
			hearing, _ = json.Marshal(h) // It is plain data.
			return refereeOf(g)(h)
		}
	}
	if err := w.gather(slices.Repeat([]guest{{autoplay: cfg.Computer}}, cfg.Players)...); err != nil {
		return Report{}, err
	}
	if err := w.startUnless(w.refusalToStart); err != nil {
		return Report{}, err
	}
	report, err := w.measure(cfg, g.TickRate)
	if err != nil {
		return report, err
	}
	report.Agreed = w.all(func(c *client) bool { return c.Status().Desyncs == 0 && verify(g, c) == nil }) && w.checksumsAgree() == nil
	ruled := func() bool { return len(w.server.verdicts) > 0 }
	if cfg.Refereed && w.allIn(ui.Results)() && w.runUntil(time.Minute, ruled) && w.server.verdicts[0].Verified {
		report.Hearing = hearing
	}
	return report, nil
}

func (w *world) measure(cfg Config, tickRate int) (r Report, err error) {
	limit := 4*time.Duration(cfg.Frames)*time.Second/time.Duration(tickRate) + gatherTime
	for _, o := range cfg.Outages {
		limit += o.Length
		w.after(o.Start, func() { w.cut(o.From, o.To, o.Length) })
	}
	over := func() bool {
		return w.all(func(c *client) bool {
			return c.Phase() == ui.Results || c.Phase() == ui.Lobby || c.Stats().Confirmed >= cfg.Frames
		})
	}
	w.runUntil(warmUp, over)
	began, bytes, before := w.now, w.linkBytes(), make([]ui.Status, cfg.Players)
	for i, c := range w.clients {
		before[i] = c.Status()
	}
	w.act = func(c *client) { r.InputDelay = max(r.InputDelay, c.Stats().Delay) }
	if !w.runUntil(limit, over) {
		return r, w.stuck("the match had not got far enough")
	}
	if i := slices.IndexFunc(w.clients, func(c *client) bool { return c.Phase() == ui.Lobby }); i >= 0 {
		return r, fmt.Errorf("the match ended without a result: %s", lastNotice(w.clients[i]))
	}
	var rollbacks, frames int
	r.Frames, r.Replay = cfg.Frames, w.clients[0].Replay()
	for i, c := range w.clients {
		s := c.Status()
		r.Frames, r.Stalls = min(r.Frames, int(s.Confirmed)), max(r.Stalls, s.Stalls-before[i].Stalls)
		r.InputDelay, r.RollbackMax = max(r.InputDelay, s.InputDelay), max(r.RollbackMax, c.Stats().RollbackMax)
		rollbacks, frames = rollbacks+max(s.Rollbacks-before[i].Rollbacks, 0), frames+max(s.RollbackFrames-before[i].RollbackFrames, 0)
	}
	r.RollbackMean = float64(frames) / float64(max(rollbacks, 1))
	if links := cfg.Players * (cfg.Players - 1); links > 0 && w.now > began {
		r.WireBytesPerSecond = float64(w.linkBytes()-bytes) / float64(links) / (w.now - began).Seconds()
	}
	return r, nil
}

func lastNotice(c *client) (text string) {
	for _, notice := range c.View().Notices {
		text = notice.Text
	}
	return text
}

func (w *world) linkBytes() (total int) {
	for _, p := range w.paths {
		total += p.bytes
	}
	return total
}

// verify plays a client's inputs offline, and compares the checksums that it shows.
func verify[S, I any](g netcode.Game[S, I], c *client) error {
	replay, err := netcode.OpenReplay(g, c.Replay())
	if err != nil {
		return err
	}
	checksums := c.Status().Checksums
	for frame := replay.First(); frame <= replay.End(); frame += 60 - frame%60 {
		if err := replay.Seek(frame); err != nil {
			return err
		}
		if sum, shown := checksums[frame]; shown && replay.Frame() == frame && sum != replay.Checksum() {
			return fmt.Errorf("machine %d shows checksum %s at frame %d, and its inputs give %s", c.machine, sum, frame, replay.Checksum())
		}
	}
	return replay.Seek(replay.End())
}

// checksumsAgree compares the checksums that the living clients show.
func (w *world) checksumsAgree() error {
	seen := map[netcode.Tick]string{}
	for _, c := range w.living() {
		for frame, sum := range c.Status().Checksums {
			if other, ok := seen[frame]; ok && other != sum {
				return fmt.Errorf("machine %d has checksum %s at frame %d, and another has %s", c.machine, sum, frame, other)
			}
			seen[frame] = sum
		}
	}
	return nil
}
