package entry

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// maxReplayBytes is well above what a recorder writes.
const maxReplayBytes = 128 << 20

// ReadReplay reads a replay's file, in one allocation.
func ReadReplay(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size, errTooLarge := info.Size(), fmt.Errorf("%s is over %d MiB", path, maxReplayBytes>>20)
	if !info.Mode().IsRegular() { // A pipe has no size.
		size = maxReplayBytes
	}
	if size > maxReplayBytes {
		return nil, errTooLarge
	}
	data := make([]byte, size+1)
	switch n, err := io.ReadFull(file, data); {
	case err == nil:
		return nil, errTooLarge
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return data[:n], nil
	default:
		return nil, err
	}
}
