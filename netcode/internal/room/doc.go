// Package room is one member's whole life in a room: getting in, the lobby, the
// match, repairs, and the comings and goings of the others.
//
// It is pure. Time, packets and commands come in as arguments, and packets go out
// through a Network. netcode/peer drives it with real sockets, and netcode/netsim
// with simulated ones.
//
// A room's life is a series of terms (term.go), each with one admin and one set of
// players. A ballot (ballot.go) leads from one to the next, whether someone joins,
// leaves, pauses or resyncs. A member without a seat follows the admin (follow.go,
// audience.go), and that is also how a player comes back.
//
// Handlers of messages mostly just record what they heard. Decisions are made in
// core.react, from the state as it then stands, so the order in which news arrives
// seldom matters. The admin sends messages to itself like to anyone else.
package room
