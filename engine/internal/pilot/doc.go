// Package pilot is Perihelion's computer player. It leads its shots, dodges,
// keeps clear of the star, fetches pick-ups and uses its ship's special.
//
// It runs inside the simulation on every peer, so it remembers nothing: each
// input follows from the state alone. Replays run it again, so it is as frozen as
// the rules.
package pilot
