// Package engine is Perihelion, a duel of small fleets around a star, as a
// [netcode.Game]. It knows nothing of screens or networks.
//
// Package view draws and sounds a match. docs/perihelion.md has the rules.
package engine
