// Package room is one member's whole life in a room: getting in, the lobby, the
// match, repairs, and the comings and goings of the others.
//
// It is pure. Time, packets and commands come in as arguments, and packets go out
// through a Network. netcode/peer drives it with real sockets, and netcode/netsim
// with simulated ones.
//
// This package only wires up the parts in the folders below it, each of which owns its
// state. docs/architecture.md says what belongs in which.
//
// Handlers of messages mostly just record what they heard. Decisions are made in
// Room.react, from the state as it then stands, so the order in which news arrives
// seldom matters. The admin sends messages to itself like to anyone else.
package room
