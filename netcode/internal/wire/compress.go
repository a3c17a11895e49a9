package wire

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
)

// storedBelow is the size under which compressing is not worth its cost: the
// compressor allocates about a megabyte.
const storedBelow = 16 << 10

// The first byte of packed data says how the rest is stored.
const (
	stored byte = iota
	deflated
)

// Pack compresses a state for the network or a file.
func Pack(data []byte) []byte {
	if len(data) >= storedBelow {
		out := bytes.NewBuffer([]byte{deflated})
		// The level is valid and a buffer takes every write, so nothing here fails.
		w, _ := flate.NewWriter(out, flate.BestSpeed)
		_, _ = w.Write(data)
		_ = w.Close()
		if out.Len() <= len(data) {
			return out.Bytes()
		}
	}
	return append([]byte{stored}, data...)
}

// Unpack undoes Pack. It stops as soon as the result outgrows limit.
func Unpack(packed []byte, limit int) ([]byte, error) {
	r := NewReader(packed)
	how, data := r.Byte(), r.Rest()
	if r.Err() != nil || how > deflated {
		return nil, ErrMalformed
	}
	if how == deflated {
		var err error
		if data, err = io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data)), int64(limit)+1)); err != nil {
			return nil, ErrMalformed
		}
	}
	if len(data) > limit {
		return nil, fmt.Errorf("the state inflates past the limit of %d KiB", limit>>10)
	}
	return data, nil
}
