// Package referee simulates a finished match again, to tell whether a player's recording proves their result.
//
// A game needs no code for this. The hindsight command builds its main package into a referee, which a server
// runs for each recording: see docs/ladder.md.
package referee
