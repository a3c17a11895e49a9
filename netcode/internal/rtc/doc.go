// Package rtc keeps WebRTC links between the members of a room.
//
// A link is two pre-negotiated data channels: an unordered one that never
// retransmits, and a reliable one. A [Mesh] builds links with trickle ICE and
// builds them again when they fail. It promises no delivery on either channel,
// since a link can be replaced at any moment.
//
// Only conn_pion.go and conn_js.go know a WebRTC implementation.
package rtc
