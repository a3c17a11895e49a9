// Package netsim plays whole rooms on a simulated network, in virtual time.
//
// The members and the server's room logic are the code that ships. Only sockets and
// clocks are simulated, and all of their faults come from one seed. So a match of
// minutes takes a fraction of a second, and a failure can be run again exactly.
//
// [Run] plays one match and measures it. [Chaos] lets the seed crash players, cut
// links and stop the server, and checks that the room recovers.
package netsim
