package systemtest

import (
	"path/filepath"
	"testing"
)

// The game's state is a world of the module box2d. In `make soak`, web/e2e plays it in browsers.
func TestPhysicsEngineIsAStateAsItComes(t *testing.T) {
	program, author := hindsight(t), shell{t, filepath.Join(root, "web", "e2e", "testdata", "stack"), nil}
	t.Parallel()
	author.run(program, "vet")
	replay := filepath.Join(t.TempDir(), "match")
	contains(t, author.run(program, "sim", "--game=.", "--frames=240", "--loss=0.05", "--analog", "--json", "--record", replay), `"agreed":true`)
	author.run(program, "replay", "verify", "--game=.", replay)

	plain := filepath.Join(t.TempDir(), "stack")
	author.run("go", "build", "-ldflags=-w", "-o", plain)
	window := author.start(plain, "http://127.0.0.1:1")
	window.Wait()
	contains(t, window.Printed(), "has floats", "hindsight desktop")
}

// The game's state is a world of the module donburi. web/e2e plays it in browsers.
func TestECSPassesVetAndSim(t *testing.T) {
	program, author := hindsight(t), shell{t, filepath.Join(root, "netcode", "donburistate", "orchard"), nil}
	t.Parallel()
	author.run(program, "vet")
	sim := author.start(program, "sim", "--game=.", "--frames=240", "--json")
	contains(t, sim.Succeed(), `"agreed":true`)
	contains(t, sim.Printed(), `"browserTickMicros":`, "State.World.")
}
