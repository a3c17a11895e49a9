//go:build !js

package peer

import (
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/signalling/proto"
	"github.com/hindsight-netplay/hindsight/internal/testenv"
	"github.com/hindsight-netplay/hindsight/netcode"
	"github.com/hindsight-netplay/hindsight/netcode/ui"
	"github.com/hindsight-netplay/hindsight/signal"
)

func TestEveryRouteCarriesAMatchAndCanBeDegraded(t *testing.T) {
	t.Parallel()
	for route, opts := range map[ui.Route]Options{ui.Direct: {}, ui.TURN: {RelayOnly: true}, ui.Relay: {NoWebRTC: true}} {
		t.Run(string(route), func(t *testing.T) {
			s := serve(t, signal.Config{TURN: signal.TURN{
				Listen: testenv.Address + ":0", PublicAddress: testenv.Address,
				AllowedTargets: []netip.Prefix{netip.MustParsePrefix(testenv.Address + "/32")},
			}})
			admin, guest := pair(t, s, opts)
			awaitRoute(t, route, admin, guest)

			tools[tally, uint8]{guest}.Degrade(150*time.Millisecond, 0.1)
			await(t, admin, "lag, loss and rollbacks", func(s ui.Status) bool {
				return s.Peers[0].RTTMs >= 120 && s.Peers[0].Loss > 0 && s.Rollbacks > 0
			})
			agree(t, admin, guest)
			awaitRoute(t, route, admin, guest)
			if admin.FrameTime() <= 0 {
				t.Error("no frame time was measured")
			}
		})
	}
}

func TestSpectatorSeesTheSceneAndTheReplayVerifies(t *testing.T) {
	s := serve(t, signal.Config{})
	admin := join(t, s.url, Options{Name: "Ada"})
	spectator := join(t, admin.Link(), Options{Spectate: true})
	if admin.Scene(func(*ui.Scene[tally]) {}) || admin.Replay() != nil {
		t.Error("the lobby has a scene or a replay")
	}
	await(t, spectator, "the lobby", func(s ui.Status) bool { return s.Phase == ui.Lobby })
	startMatch(t, admin)
	agree(t, admin, spectator)

	drawn := spectator.Scene(func(scene *ui.Scene[tally]) {
		if scene.Seat != -1 || scene.Names[0] != "Ada" || scene.State.Frame != uint32(scene.Frame) || scene.Frame < 60 {
			t.Errorf("the scene is %+v", scene)
		}
	})
	replay, err := netcode.OpenReplay(game, admin.Replay())
	if err == nil {
		err = replay.Verify()
	}
	if !drawn || err != nil || replay.End() < 60 {
		t.Errorf("drawn is %v, and the replay gave %v", drawn, err)
	}
}

func TestCorruptionIsRepairedAndReported(t *testing.T) {
	admin, guest := pair(t, serve(t, signal.Config{}), Options{})
	agree(t, admin, guest)
	tools[tally, uint8]{guest}.Corrupt()
	await(t, guest, "the desync's report", func(s ui.Status) bool { return s.Desyncs == 1 && guest.DesyncReport() != nil })
	agree(t, admin, guest)
}

func TestWakeStandsInForAThrottledTimer(t *testing.T) {
	p := join(t, serve(t, signal.Config{}).url, Options{})
	startMatch(t, p)
	p.mu.Lock()
	p.clock.stop()
	p.clock.timer = time.AfterFunc(time.Hour, func() {})
	p.mu.Unlock()

	target := p.Status().Frame + 30
	await(t, p, "half a second of frames", func(s ui.Status) bool {
		p.Wake()
		return s.Frame >= target
	})
}

func TestMatchOutlastsTheServerAndPeersReconnect(t *testing.T) {
	s := serve(t, signal.Config{})
	admin, guest := pair(t, s, Options{})
	awaitRoute(t, ui.Direct, admin, guest)

	plug := s.unplug()
	await(t, admin, "the loss of the server", func(ui.Status) bool { return !admin.View().Online && !guest.View().Online })
	agree(t, admin, guest)
	plug()
	await(t, admin, "the server's return", func(ui.Status) bool { return admin.View().Online && guest.View().Online })

	late := join(t, admin.Link(), Options{})
	agree(t, admin, guest, late)
	if status := admin.Status(); status.Players != 2 || status.Resyncs != 0 {
		t.Errorf("the status is %+v", status)
	}
}

func TestLostRoomEndsTheStayOnlyAfterTheMatch(t *testing.T) {
	s := serve(t, signal.Config{})
	admin, guest := pair(t, s, Options{})
	awaitRoute(t, ui.Direct, admin, guest)

	plug := s.unplug()
	s.replace(signal.Config{})
	plug()
	before := s.connections()
	await(t, admin, "several refusals", func(ui.Status) bool { return s.connections() >= before+4 })
	agree(t, admin, guest)

	for _, p := range []*member{admin, guest} {
		testenv.Check(t, p.Do(ui.Command{Do: ui.Stop, Value: 1}))
	}
	await(t, admin, "the result", func(s ui.Status) bool { return s.Phase == ui.Results })
	do(t, admin, ui.ToLobby)
	if code := awaitEnd(t, admin); code != string(proto.NoRoom) {
		t.Errorf("the stay ended with %s", code)
	}
}

func TestResumeTokenTakesTheSeatBack(t *testing.T) {
	t.Parallel()
	for name, crash := range map[string]bool{"after a crash": true, "from a socket that still holds it": false} {
		t.Run(name, func(t *testing.T) {
			admin, guest := pair(t, serve(t, signal.Config{}), Options{})
			agree(t, admin, guest)
			seat := guest.Status().Seat
			if crash {
				guest.Close()
			}
			again := join(t, admin.Link(), Options{ResumeToken: guest.ResumeToken()})
			await(t, again, "the old seat", func(s ui.Status) bool { return s.Seat == seat && s.Phase == ui.Playing && s.Players == 2 })
			agree(t, admin, again)
			if !crash && awaitEnd(t, guest) != string(proto.Replaced) {
				t.Errorf("the old peer ended with %v", guest.View().Problem)
			}
		})
	}
}

func TestKickEndsTheStayOfASpectator(t *testing.T) {
	admin, _ := pair(t, serve(t, signal.Config{}), Options{})
	guest := join(t, admin.Link(), Options{Spectate: true})
	await(t, admin, "the spectator", func(s ui.Status) bool { return len(s.Peers) == 2 })
	if err := admin.Do(ui.Command{Do: ui.Kick, Value: guest.View().Me}); err != nil {
		t.Fatal(err)
	}
	if code := awaitEnd(t, guest); code != string(proto.Kicked) {
		t.Errorf("the stay ended with %s", code)
	}
}

func TestServersWarningBecomesANotice(t *testing.T) {
	admin, _ := pair(t, serve(t, signal.Config{Limits: signal.Limits{SnapshotStorageBytes: 1}}), Options{})
	await(t, admin, "the warning", func(ui.Status) bool {
		return slices.ContainsFunc(admin.View().Notices, func(n ui.Notice) bool { return strings.Contains(n.Text, "no space") })
	})
}

func TestImpairmentThatHoldsAMatchUpIsTurnedOff(t *testing.T) {
	admin, guest := pair(t, serve(t, signal.Config{}), Options{})
	dials := tools[tally, uint8]{admin}
	dials.Degrade(700*time.Millisecond, 0.9)
	await(t, admin, "the end of it", func(ui.Status) bool { return !dials.Degraded() })
	if dials.Degrade(time.Second, 0); dials.Degraded() {
		t.Error("it can be turned on again")
	}
	await(t, guest, "both to play", func(s ui.Status) bool { return s.Phase == ui.Playing && s.Players == 2 && s.Seat >= 0 })
	agree(t, admin, guest)
}

func TestStrangersPlayThroughTURNUnlessBothChooseDirect(t *testing.T) {
	for name, row := range map[string]struct {
		first, second bool
		route         ui.Route
	}{"neither": {route: ui.TURN}, "one": {second: true, route: ui.TURN}, "both": {true, true, ui.Direct}} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, signal.Config{TURN: signal.TURN{
				Listen: testenv.Address + ":0", PublicAddress: testenv.Address,
				AllowedTargets: []netip.Prefix{netip.MustParsePrefix(testenv.Address + "/32")},
			}})
			first := join(t, s.url, Options{Quick: true, Direct: row.first})
			second := join(t, s.url, Options{Quick: true, Direct: row.second})
			startMatch(t, first, second)
			awaitRoute(t, row.route, first, second)
		})
	}
}
