// Package peer joins a room and plays in it. It is for a game that has its own
// menus or renderer; package play does all of this for the others.
//
// [Join] returns a [Peer], which from then on runs by itself: it keeps the
// clock, builds WebRTC links to the other members, falls back to the server's
// relay, and reconnects. The game shows [Peer.View] as its menus, answers with
// [Peer.Do], and draws [Peer.Scene].
//
// The package works natively and in a browser.
package peer
