// Package stamp tells one build of a game from another.
package stamp

// Build is a proto.Build, which the hindsight command has the linker set. Any other build has none.
var Build string
