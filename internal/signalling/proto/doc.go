// Package proto defines the messages between a client and the signalling server,
// and their encoding. docs/signalling.md describes the protocol.
//
// The browser build links this package, so it imports little.
package proto
