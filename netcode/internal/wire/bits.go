package wire

import "math/bits"

// bitWriter appends bits to a slice, lowest first.
type bitWriter struct {
	buf []byte
	// free is how many bits of the last byte are still to be written.
	free int
}

func (w *bitWriter) write(v uint64, n int) {
	for n > 0 {
		if w.free == 0 {
			w.buf, w.free = append(w.buf, 0), 8
		}
		some := min(n, w.free)
		w.buf[len(w.buf)-1] |= byte(v&(1<<some-1)) << (8 - w.free)
		v, n, w.free = v>>some, n-some, w.free-some
	}
}

// writeGolomb writes a number under 2^k in k+1 bits, and takes two more for each doubling.
func (w *bitWriter) writeGolomb(v uint32, k int) {
	u := uint64(v) + 1<<k
	low := bits.Len64(u) - 1
	w.write(1<<(low-k), low-k+1)
	w.write(u, low)
}

// bitReader takes what a bitWriter wrote. Past the end it fails, and returns zeros.
type bitReader struct {
	data   []byte
	held   uint64
	count  int
	failed bool
}

func (r *bitReader) read(n int) uint64 {
	for ; r.count < n; r.count += 8 {
		if len(r.data) == 0 {
			r.failed = true
			return 0
		}
		r.held, r.data = r.held|uint64(r.data[0])<<r.count, r.data[1:]
	}
	v := r.held & (1<<n - 1)
	r.held, r.count = r.held>>n, r.count-n
	return v
}

func (r *bitReader) readGolomb(k int) uint32 {
	low := k
	for ; r.read(1) == 0; low++ {
		if r.failed = r.failed || low >= 32; r.failed {
			return 0
		}
	}
	return uint32(1<<low | r.read(low) - 1<<k)
}
