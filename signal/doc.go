// Package signal is the server through which players meet. It keeps rooms and
// accounts, passes WebRTC's offers between the members of a room, runs STUN and
// TURN, and relays packets for those who have no other route. It knows no game,
// so one server carries many.
//
// A [Server] is an [net/http.Handler] with three routes:
//
//	/ws         the players' WebSocket
//	/healthz    200, or 503 while the database fails
//	/operator/  the operators' page
//
// To mount it below a path, use [net/http.StripPrefix]. The zero [Config] gives a
// server that admits guests and keeps everything in memory. With [Config.Database], any number
// of servers are one service.
//
// docs/hosting.md is the host's manual, and docs/signalling.md has the protocol.
package signal
