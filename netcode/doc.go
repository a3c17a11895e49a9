// Package netcode makes a deterministic game playable over a network, by rollback.
//
// Describe the game with a [Game]: a state, an input, and a function that steps
// one by the other. Each peer runs the whole game. It guesses that the other
// players still press what they last pressed, and when a guess proves wrong it goes
// back to a saved state and simulates forward again, within one tick.
//
// Most games hand their Game to the package wasm/play, which brings the page, the
// lobby and the network. One with its own menus uses netcode/peer, and one with its
// own transport a [Session].
//
// [SyncTest] checks that a game is deterministic, and [OpenReplay] plays a recorded
// match.
package netcode
