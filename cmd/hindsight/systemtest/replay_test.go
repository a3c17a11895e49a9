package systemtest

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hindsight-netplay/hindsight/netcode"
)

type verdict struct {
	Verified, Truncated, Finished, Continued bool
	Frames                                   netcode.Tick
	Players, Winners                         []string
}

func TestReplayVerify(t *testing.T) {
	tb := newTable(t)
	bots, _ := tb.match("--frames 400 --name Ada --record whole", "--frames 400 --name Bob")
	status := bots[0].result()
	verify := func(file string) verdict {
		return parse[verdict](t, tb.run(tb.program, "replay", "verify", "--json", file))
	}
	whole := verify("whole")
	if !whole.Verified || whole.Truncated || whole.Frames < status.Confirmed || !slices.Equal(whole.Players, []string{"Ada", "Bob"}) {
		t.Errorf("the verdict is %+v after %d frames", whole, status.Confirmed)
	}

	data := read(t, tb.dir, "whole")
	write(t, filepath.Join(tb.dir, "cut"), data[:len(data)-30])
	if cut := verify("cut"); !cut.Truncated || cut.Frames == 0 || cut.Frames >= whole.Frames {
		t.Errorf("the verdict on a cut file is %+v", cut)
	}
	contains(t, tb.run(tb.program, "replay", "verify", "cut"), "truncated")

	damaged := slices.Clone(data)
	damaged[len(data)-20] ^= 1
	for want, contents := range map[string][]byte{"damaged": damaged, "not a Hindsight replay": []byte("<html>"), "cut off": data[:9]} {
		write(t, filepath.Join(tb.dir, "bad"), contents)
		contains(t, tb.refuse(tb.program, "replay", "verify", "bad"), want)
	}
}

func TestHugeReplayIsRefusedInLittleMemory(t *testing.T) {
	const limit = 128 << 20
	tb := newTable(t)
	tb.run(tb.program, "sim", "--frames", "1", "--record", "small")
	small := read(t, tb.dir, "small")
	header := small[:5+7+binary.LittleEndian.Uint32(small[6:])+4]
	// The shortest chunk that parses: a world of one byte, at frame 0.
	chunk := []byte{'W', 2, 0, 0, 0}
	chunk = append(binary.LittleEndian.AppendUint16(chunk, uint16(crc32.ChecksumIEEE(chunk))), 0, 0)
	chunk = binary.LittleEndian.AppendUint32(chunk, crc32.ChecksumIEEE([]byte{0, 0}))
	huge := slices.Concat(header, bytes.Repeat(chunk, limit/len(chunk)))
	for want, size := range map[string]int{"is unusable": limit / 8, "is damaged": limit, "is over 128 MiB": limit + 1} {
		write(t, filepath.Join(tb.dir, "huge"), huge[:size])
		contains(t, tb.refuse("sh", "-c", `ulimit -d 500000 && exec "$0" replay verify huge`, tb.program), want)
	}
	contains(t, tb.refuse("sh", "-c", `ulimit -d 500000 && exec "$0" replay verify /dev/zero`, tb.program), "is over 128 MiB")
}

func TestSimIsRepeatableAndItsReplayVerifies(t *testing.T) {
	program, here := hindsight(t), emptyFolder(t)
	t.Parallel()
	sim := func(flags string) string {
		return here.run(program, strings.Fields("sim --players 4 --frames 600 --jitter 20ms --loss 0.05 "+flags)...)
	}
	near := sim("--rtt 100ms --seed 7 --json --record match.replay")
	if again, other := sim("--rtt 100ms --seed 7 --json"), sim("--rtt 100ms --seed 8 --json"); again != near || other == near {
		t.Errorf("one seed gave %s and %s, and another %s", near, again, other)
	}
	type report struct {
		Agreed                           bool
		RollbackMean, WireBytesPerSecond float64
	}
	a, b := parse[report](t, near), parse[report](t, sim("--rtt 250ms --seed 7 --json"))
	if !a.Agreed || !b.Agreed || a.WireBytesPerSecond == 0 || a.RollbackMean >= b.RollbackMean {
		t.Errorf("100 ms gave %+v, and 250 ms %+v", a, b)
	}
	mouse, choked := parse[report](t, sim("--seed 7 --json --analog")), parse[report](t, sim("--seed 7 --json --analog --bandwidth 14KiB"))
	if !choked.Agreed || mouse.WireBytesPerSecond <= a.WireBytesPerSecond || choked.WireBytesPerSecond >= mouse.WireBytesPerSecond {
		t.Errorf("buttons gave %+v, axes %+v, and axes on a slow uplink %+v", a, mouse, choked)
	}
	for _, out := range []string{near, sim("")} {
		contains(t, out, "agreed", "stalls", "inputDelay", "rollbackMean", "rollbackMax", "wireBytesPerSecond")
	}
	if v := parse[verdict](t, here.run(program, "replay", "verify", "--json", "match.replay")); v.Frames < 600 {
		t.Errorf("the verdict is %+v", v)
	}
}

func TestGameThatCannotBeDrawnTakesJobsButMakesNoSite(t *testing.T) {
	program, user := hindsight(t), emptyFolder(t)
	t.Parallel()
	game := filepath.Join(root, "cmd", "hindsight", "systemtest", "testdata", "undrawn")
	user.run(program, "sim", "--game", game, "--frames", "120", "--record", "match")
	contains(t, user.run(program, "replay", "verify", "--game", game, "match"), "Verified", "undrawn/1")
	contains(t, user.refuse(program, "build", game, "--out", "site", "--server", "http://localhost"), "not a game")
}
