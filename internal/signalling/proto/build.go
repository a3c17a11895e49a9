package proto

import (
	"fmt"
	"time"
)

// Build says which source a program was built from. It is empty if that is not known.
type Build string

// MaxBuildBytes bounds a Build.
const MaxBuildBytes = 64

// NewBuild returns that of a source with a checksum, which was last changed at a time.
func NewBuild(sum uint64, changed time.Time) Build {
	return Build(fmt.Sprintf("%016x@%012d", sum, max(changed.Unix(), 0)))
}

// Precedes reports whether two builds are of different sources, and b is of the older.
func (b Build) Precedes(other Build) bool {
	const sumBytes = 16
	if min(len(b), len(other)) <= sumBytes || b[:sumBytes] == other[:sumBytes] {
		return false
	}
	return b[sumBytes:]+b[:sumBytes] < other[sumBytes:]+other[:sumBytes]
}
