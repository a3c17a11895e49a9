// Package graph copies, saves and loads a state that is not plain: one with floats, strings,
// slices, maps, pointers, interfaces or functions.
//
// A state is a set of blocks. A block is some values of one type that lie side by side:
// the state itself, what a pointer points to, a slice's elements, the value in an
// interface, or a map's entries. Where references overlap, as a pointer into a slice
// does, they share the smallest block that holds them all.
//
// A [Copier] gives the state that saving and loading would, and makes no bytes on the way.
//
// # Format
//
// Blocks are numbered in the order that a breadth-first walk reaches them, with a map's
// entries sorted by their keys' bytes. So the bytes depend on no address, capacity or map order.
//
//	version  byte
//	values   those of each block in turn, the state's own first
//	table    the later blocks, as runs of three uvarints: the number of a type, a count
//	         of values, and how many blocks in a row have those
//	length   uint32, that of the table
//
// A value is its fields in order, without padding:
//
//	number     its little-endian bytes; every NaN is the same one
//	string     uvarint length, and the bytes
//	pointer    uvarint 0 for nil, or a reference
//	slice      uvarint 0 for nil, or 1 + length; then a reference, unless it is empty
//	map        uvarint 0 for nil, or a reference
//	interface  uvarint 0 for nil, or 1 + the type's place in the game's list; then the
//	           value if it is a single pointer, or else a reference
//	function   uvarint 0 for nil, or 1 + its number among the constants
//	adapted    its stand-in
//	reference  uvarint 1 + 2*block for a whole block. Or 2 + 2*block, and then the uvarint index
//	           of a value, and of a field or element at each level down to the type wanted.
//
// In a game with constants, the first number of such a reference is greater by 1. A reference
// of 1 is followed by two uvarints: the number of a constant, and an offset into it.
//
// A block whose values have no bytes takes a zero for each, so that the data bounds the work.
//
// Loading trusts no offset from the data. It finds each place by walking the types, so any
// bytes give either an error or pointers to values of the right type.
package graph

const (
	version = 1
	// MaxMemory bounds what the blocks of one state take once loaded.
	MaxMemory = 32 << 20
)
