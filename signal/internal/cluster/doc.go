// Package cluster is what a node needs to be one of several: a [Lease] in the database, and a
// [Mesh] of links to the others. It knows nothing of rooms.
package cluster
