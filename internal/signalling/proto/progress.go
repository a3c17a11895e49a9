package proto

import "strings"

// MaxProgressBytes bounds Progress.Data.
const MaxProgressBytes = 64 << 10

// Progress is what one player keeps of one game, at one time.
type Progress struct {
	// Version is that of the game's encoding.
	Version int    `json:"version"`
	Data    []byte `json:"data"`
	// Match stands for the match that wrote it, at the time At, in milliseconds since 1970.
	Match string `json:"match"`
	At    int64  `json:"at"`
	// Revision counts the times that the server has stored it. The server takes a new one only
	// with the revision that it has, so nothing is replaced unseen.
	Revision int64 `json:"revision"`
}

// Valid reports whether it is within bounds.
func (p *Progress) Valid() bool {
	const matchBytes = 64
	return p.Version > 0 && p.Version <= MaxStamp && len(p.Data) <= MaxProgressBytes && len(p.Match) <= matchBytes && !strings.Contains(p.Match, "\x00")
}
