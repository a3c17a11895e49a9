// Package membership decides who plays in a room, and who is its admin.
//
// A room's life is a series of terms. A ballot leads from one to the next, whether
// someone joins, leaves, pauses or resyncs:
//
//  1. The leader proposes a term to those who would play in it.
//  2. Each promises to take part in no older ballot, stops confirming frames, and
//     says how many it has, with their inputs.
//  3. With every promise, and either a majority or the server's grant, the leader
//     installs the term at the highest of those frames, and forwards the inputs
//     that each lacks. So nothing that any of them has confirmed is undone.
//
// The package knows nothing of games, chat or lobbies. It asks what it must of a [Room],
// and tells it of each new term by one call. docs/terms.md argues why two sides
// of a split never both play on.
//
// Each type inside has its own state, and uses only those listed before it:
//
//	Standing    the term and this member's role in it, and its recovery if it was too slow
//	news        what the others say of newer terms, and so who is alive, who is too slow and who leads
//	voter       promises
//	reporter    what the server is told, and asked to grant
//	seating     who should play next, with their companions, and who drops in
//	leader      the ballot that this member leads
//	founder     the claim to a room that nobody holds
//	Membership  the changes of term that those call for
package membership
