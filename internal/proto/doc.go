// Package proto defines the messages between a client and the signalling server.
package proto
