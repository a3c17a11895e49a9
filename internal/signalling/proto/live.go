package proto

import (
	"cmp"
	"hash/crc32"
)

// ID names a member of a room. IDs start at 1 and are not reused.
type ID uint32

// Life tells one run of a member's program from the next. A reload keeps the ID
// and draws a new Life; a reconnection keeps both. It is never 0.
type Life uint32

// Peer is one life of one member.
type Peer struct {
	ID   ID   `json:"id"`
	Life Life `json:"life"`
}

// Live is a message of the live stage. Exactly one field is set.
type Live struct {
	// From a client.
	Join   *Join   `json:"join,omitempty"`
	Report *Report `json:"report,omitempty"`
	Claim  *Claim  `json:"claim,omitempty"`
	// Lock, Kick, Public and Seating are for the admin.
	Lock    *bool    `json:"lock,omitempty"`
	Kick    ID       `json:"kick,omitempty"`
	Public  *bool    `json:"public,omitempty"`
	Seating *Seating `json:"seating,omitempty"`
	// Fetch asks for the room's latest snapshot, followed by the data of its journal. The
	// answer is empty if there is no snapshot.
	Fetch bool `json:"fetch,omitempty"`
	// Watch is Fetch for a member who watches through the server. The journal comes entry by entry, ahead of the snapshot.
	Watch bool `json:"watch,omitempty"`
	// Seek says whether the member would drop what it is doing to meet a stranger.
	Seek *bool `json:"seek,omitempty"`
	// Idle says whether its player has long been elsewhere, so that no stranger should be sent to them.
	Idle *bool `json:"idle,omitempty"`
	// Filing needs no room, and is answered with a Receipt.
	Filing *Filing `json:"filing,omitempty"`
	// Roll asks for the members' passes when it is empty, and is also the answer.
	Roll *Roll `json:"roll,omitempty"`
	// Leave gives up the membership for good.
	Leave bool `json:"leave,omitempty"`

	// From the server.
	Joined  *Joined  `json:"joined,omitempty"`
	Room    *Room    `json:"room,omitempty"`
	Grant   *Stamp   `json:"grant,omitempty"`
	Receipt *Receipt `json:"receipt,omitempty"`
	// Shown is another player's, from their latest Filing.
	Shown *Shown `json:"shown,omitempty"`
	// Stored tells the admin that the server now keeps its snapshot with this SnapshotSum,
	// which was not to be shared.
	Stored uint32 `json:"stored,omitempty"`
	// Requeue tells a member who seeks that a new quick match would now find someone.
	Requeue bool `json:"requeue,omitempty"`
	// Probe asks for a Report, as a sign of life.
	Probe bool `json:"probe,omitempty"`
	// ICE replaces the servers to use for new links. It precedes Joined, and
	// comes again before its credentials expire.
	ICE   *ICE   `json:"ice,omitempty"`
	Error *Error `json:"error,omitempty"`

	// In both directions. Relay, Snapshot and Journal travel as binary messages.
	Mute     *Mute     `json:"mute,omitempty"`
	Chat     *Chat     `json:"chat,omitempty"`
	Journal  *Journal  `json:"-"`
	Signal   *Signal   `json:"signal,omitempty"`
	Relay    *Relay    `json:"-"`
	Snapshot *Snapshot `json:"-"`
}

// Join enters a room.
type Join struct {
	// Room is its code. Without one, the join opens a room.
	Room string `json:"room,omitempty"`
	// Game must equal that of the room. It holds the game's ID and everything
	// else that its players must share, such as the tick rate.
	Game string `json:"game"`
	// Token is a secret of the client's choosing. Whoever presents it again is
	// the same member.
	Token string `json:"token"`
	Life  Life   `json:"life"`
	// Key is the public half of the token's: see [KeyOf].
	Key []byte `json:"key,omitempty"`
	// Device, if set, is the same for all who join from one browser, so that a kick holds.
	Device string `json:"device,omitempty"`
	Build  Build  `json:"build,omitempty"`
	// Direct is as in a Member.
	Direct bool `json:"direct,omitempty"`
	// Spectates is as in a Report, until the first.
	Spectates bool `json:"spectates,omitempty"`
	// Rename has a guest's reconnection bring a new name.
	Rename bool `json:"rename,omitempty"`
	// Again marks a reconnection, which must not displace a newer life.
	Again bool `json:"again,omitempty"`
	// Quick, with no Room, prefers a stranger's room that was opened
	// the same way and still waits for players. Needs is how many the game takes, if over two.
	Quick bool `json:"quick,omitempty"`
	Needs int  `json:"needs,omitempty"`
	// Patient is set if it will seek and heed Requeue, and so can wait for a near match.
	Patient bool `json:"patient,omitempty"`
}

// Joined answers Join. A Room follows.
type Joined struct {
	// Code is the room's, or for one who found it in the list, a code of their own that leads there.
	Code string `json:"code"`
	ID   ID     `json:"id"`
	// Lists is set if the server lists public rooms.
	Lists bool `json:"lists,omitempty"`
	// Reserved is set if the room is a site's, whose admin can't lock it or remove anyone.
	Reserved bool `json:"reserved,omitempty"`
	// NoChat is set if the host has turned chat off.
	NoChat bool `json:"noChat,omitempty"`
	// Ticket goes with the member's statements. Only the server can read it.
	Ticket []byte `json:"ticket,omitempty"`
}

// Room is the server's picture of a room, sent whenever it changes.
type Room struct {
	Members []Member `json:"members"`
	// Term is the highest that the server has heard of or granted.
	Term   Term `json:"term"`
	Locked bool `json:"locked,omitempty"`
	Public bool `json:"public,omitempty"`
	// Removed has the latest members to have been kicked or banned.
	Removed []ID `json:"removed,omitempty"`
}

// Member is a member as the server knows it.
type Member struct {
	Peer
	Name    string `json:"name"`
	Account bool   `json:"account,omitempty"`
	Online  bool   `json:"online,omitempty"`
	// Spectator is set if it may take no seat.
	Spectator bool `json:"spectator,omitempty"`
	// Holds is set if the member takes part in a term as a player.
	Holds bool `json:"holds,omitempty"`
	// Hosted is set once it has been the admin.
	Hosted bool `json:"hosted,omitempty"`
	// Watches is set while it is to follow the room through the server, with no link to anyone.
	Watches bool `json:"watches,omitempty"`
	// Circle is shared by those who came by each other's invites. That of the room's creator is 0.
	Circle ID `json:"circle,omitempty"`
	// Direct is set if it would let strangers know its address.
	Direct bool  `json:"direct,omitempty"`
	Build  Build `json:"build,omitempty"`
}

// Trusts reports whether two members may learn each other's addresses.
func (m Member) Trusts(other Member) bool {
	return m.Circle == other.Circle || m.Direct && other.Direct
}

// Outranks reports whether m had the room before another, who then only stands in, and can't remove them.
func (m Member) Outranks(other ID) bool { return m.Hosted && m.ID < other }

// Stamp orders the terms of a room.
type Stamp struct {
	// Round rises when a match starts and when one finishes, so that neither is
	// undone by members who missed it.
	Round  uint32 `json:"round"`
	Number uint32 `json:"number"`
	Admin  ID     `json:"admin"`
}

// MaxStamp bounds each part of a Stamp.
const MaxStamp = 1<<30 - 1

// Valid reports whether the stamp is within bounds.
func (s Stamp) Valid() bool { return max(s.Round, s.Number, uint32(s.Admin)) <= MaxStamp }

// Compare returns a negative number if s is older than t, and a positive one if
// it is newer.
func (s Stamp) Compare(t Stamp) int {
	return cmp.Or(cmp.Compare(s.Round, t.Round), cmp.Compare(s.Number, t.Number), cmp.Compare(t.Admin, s.Admin))
}

// Term is a stretch of a room's life with one admin and one set of players.
type Term struct {
	Stamp
	// Seats has the player of each seat. Life is 0 for one who is away.
	Seats   []Peer `json:"seats"`
	Playing bool   `json:"playing,omitempty"`
}

// Report tells the server which term a member is in. Term is nil if the member
// is not a player in any.
type Report struct {
	Term *Term `json:"term"`
	// Side, if set, has the players that the member has not agreed to go on without,
	// in its term or in any ballot since.
	Side []ID `json:"side,omitempty"`
	// Backs, if set, is the leader of the open ballot that the member has promised in.
	Backs ID `json:"backs,omitempty"`
	// Visitor is set if the member has dropped into that term's match.
	Visitor bool `json:"visitor,omitempty"`
	// Spectates is set if it would not take a free seat now.
	Spectates bool `json:"spectates,omitempty"`
}

// Claim asks the server to grant a term to players who are not a majority. A
// refusal is silent, and the claimant repeats the claim while it stands.
type Claim struct {
	// Base is the newest term that the claimant knows.
	Base Stamp `json:"base"`
	Term Term  `json:"term"`
	// Electorates are the sets of players that could have gone on instead.
	Electorates [][]Peer `json:"electorates"`
}

// ICE lists STUN and TURN servers.
type ICE struct {
	Servers []ICEServer `json:"servers"`
}

// ICEServer has the shape of WebRTC's RTCIceServer.
type ICEServer struct {
	URLs       []string `json:"urls"`
	Username   string   `json:"username,omitempty"`
	Credential string   `json:"credential,omitempty"`
}

// Signal carries an offer, an answer or a candidate. Peer is the addressee on
// the way to the server, and the sender on the way from it.
type Signal struct {
	Peer Peer   `json:"peer"`
	Data string `json:"data"`
}

// Relay carries a packet between two members that have no working link. Peer is
// as in Signal. The server may drop it.
type Relay struct {
	Peer ID
	Data []byte
}

// Snapshot is the state of a match or lobby, opaque to the server.
type Snapshot struct {
	// Share has the server send it on to every online member, the admin included.
	Share bool
	Data  []byte
}

// SnapshotSum tells snapshots apart. It is never 0.
func SnapshotSum(data []byte) uint32 { return max(crc32.ChecksumIEEE(data), 1) }

// Journal is an entry in the record of what has happened since a snapshot, so that a large
// state need not be sent often. Its data is opaque to the server.
type Journal struct {
	// End counts the frames up to the end of the entry. The server forgets the entries whose
	// End is at most Covered, which are before the snapshot that it has.
	End, Covered uint32
	Data         []byte
}

// Bounds on live messages.
const (
	// MaxSeats bounds Term.Seats.
	MaxSeats = 8
	// MaxMembers bounds a room's players and spectators together.
	MaxMembers = 64
	// MaxRelayBytes bounds Relay.Data: a 16 KiB chunk and its headers.
	MaxRelayBytes = 17 << 10
	// MaxSnapshotBytes bounds Snapshot.Data: a 4 MiB state that does not
	// compress, its players' progress, and its match's description.
	MaxSnapshotBytes = 4<<20 + MaxSeats*MaxProgressBytes + 96<<10
	// MaxEntryBytes bounds Journal.Data, and MaxJournalBytes all that a room keeps of those.
	MaxEntryBytes   = 16 << 10
	MaxJournalBytes = 256 << 10
)
