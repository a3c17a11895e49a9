// Package docket turns what the players of a match say into its one ending.
//
// Each player signs a [proto.Statement] whenever its part in the match changes, and any
// player can deliver anyone's. A [Record] keeps the latest of each, and gives a [Verdict]
// once nothing that could still come would change it. The order in which statements
// arrive, and how often, makes no difference.
//
// If there is a referee, players also bring exhibits. Each gets a [Hearing], and the findings can
// confirm the players' word or overrule it.
//
// The package has no goroutine, socket, database or clock, so the simulator runs the same
// code as the server. It needs no room either: a [Ticket] says who a player is.
package docket
