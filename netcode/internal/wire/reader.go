// Package wire holds the binary codecs that peers and replays share.
//
// Writers append to a slice and readers point into one, so neither allocates.
// Integers of fixed size are little-endian.
package wire

import (
	"encoding/binary"
	"errors"
)

// Frame is the number of a frame.
type Frame int32

// MaxFrame is over 200 days at 60 Hz, and leaves room to add without overflow.
const MaxFrame Frame = 1 << 30

// ErrMalformed is the error for bytes that no writer in this package produces.
var ErrMalformed = errors.New("malformed or truncated data")

// Reader takes values from the front of a slice. After a failure it returns
// zeros, so a parser checks once, at its end.
type Reader struct {
	data   []byte
	failed bool
}

// NewReader returns a reader of data.
func NewReader(data []byte) Reader { return Reader{data: data} }

// Fail marks the data as malformed.
func (r *Reader) Fail() { r.data, r.failed = nil, true }

// Err returns ErrMalformed if any read has failed.
func (r *Reader) Err() error {
	if r.failed {
		return ErrMalformed
	}
	return nil
}

// Close is like Err, but also fails if bytes are left.
func (r *Reader) Close() error {
	if len(r.data) > 0 {
		r.Fail()
	}
	return r.Err()
}

// Len returns the number of bytes left.
func (r *Reader) Len() int { return len(r.data) }

// Bytes takes n bytes, or returns nil.
func (r *Reader) Bytes(n int) []byte {
	if n < 0 || n > len(r.data) {
		r.Fail()
		return nil
	}
	b := r.data[:n:n]
	r.data = r.data[n:]
	return b
}

// Rest takes all that is left.
func (r *Reader) Rest() []byte { return r.Bytes(len(r.data)) }

// Blob takes what AppendBlob wrote.
func (r *Reader) Blob() []byte { return r.Bytes(r.Count(r.Len())) }

// Byte takes one byte.
func (r *Reader) Byte() byte {
	if b := r.Bytes(1); b != nil {
		return b[0]
	}
	return 0
}

// Uint16 takes two bytes.
func (r *Reader) Uint16() uint16 {
	if b := r.Bytes(2); b != nil {
		return binary.LittleEndian.Uint16(b)
	}
	return 0
}

// Uint32 takes four bytes.
func (r *Reader) Uint32() uint32 {
	if b := r.Bytes(4); b != nil {
		return binary.LittleEndian.Uint32(b)
	}
	return 0
}

// Uint64 takes eight bytes.
func (r *Reader) Uint64() uint64 {
	if b := r.Bytes(8); b != nil {
		return binary.LittleEndian.Uint64(b)
	}
	return 0
}

// Uvarint takes an unsigned varint, which must not exceed limit.
func (r *Reader) Uvarint(limit uint64) uint64 {
	v, n := binary.Uvarint(r.data)
	if n <= 0 || v > limit {
		r.Fail()
		return 0
	}
	r.data = r.data[n:]
	return v
}

// Count is Uvarint for an int. With a negative limit it fails.
func (r *Reader) Count(limit int) int {
	if limit < 0 {
		r.Fail()
	}
	return int(r.Uvarint(uint64(limit)))
}

// Int takes a signed varint of at most 31 bits.
func (r *Reader) Int() int {
	v, n := binary.Varint(r.data)
	if n <= 0 || v > int64(MaxFrame) || v < -int64(MaxFrame) {
		r.Fail()
		return 0
	}
	r.data = r.data[n:]
	return int(v)
}

// Frame takes a frame number.
func (r *Reader) Frame() Frame { return Frame(r.Count(int(MaxFrame))) }

// AppendCount appends an unsigned varint.
func AppendCount[N ~int | ~int32 | ~uint32](buf []byte, n N) []byte {
	return binary.AppendUvarint(buf, uint64(n))
}

// AppendInt appends a signed varint.
func AppendInt[N ~int | ~int32](buf []byte, n N) []byte { return binary.AppendVarint(buf, int64(n)) }

// AppendBlob appends a length and that many bytes.
func AppendBlob(buf, blob []byte) []byte { return append(AppendCount(buf, len(blob)), blob...) }
