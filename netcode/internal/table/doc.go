// Package table is the lobby's shared table: pieces that every player drags at
// once, without waiting for the network. It follows Otter's protocol for
// concurrent updates.
//
// The admin holds the [Authority], and every member, the admin included, holds
// a [Client]. A client shows its own update at once, and tags it with the last
// generation that it saw. The authority records the update unless the piece has
// a newer one from elsewhere. In that case it says nothing: the newer update is
// already on its way to the client, and tells it of the conflict.
//
// Messages must be carried reliably and in order. After any loss, or a change of
// authority, [Authority.Attach] starts the client afresh, and the client repeats
// what it did meanwhile.
//
// Both types are pure, and neither is safe for concurrent use. They send through
// a function that may keep the data but not change it, and that may deliver it
// to the other side before returning.
package table
