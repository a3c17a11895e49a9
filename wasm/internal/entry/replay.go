package entry

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/hindsight-netplay/hindsight/netcode"
)

// A recorder writes at most maxReplayBytes. More than usualBytes is read only from a file that
// is a sound replay that far, so that a wrong one takes little memory.
const (
	maxReplayBytes = 1 << 30
	usualBytes     = 128 << 20
)

// ReadReplay reads a replay's file, in one allocation unless it is of many hours.
func ReadReplay[S, I any](game netcode.Game[S, I], path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	size := info.Size()
	if !info.Mode().IsRegular() { // A pipe has no size.
		size = usualBytes
	}
	if size > maxReplayBytes {
		return nil, fmt.Errorf("%s is over %d GiB", path, maxReplayBytes>>30)
	}
	data := make([]byte, min(size, usualBytes)+1)
	if n, err := io.ReadFull(file, data); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return data[:n], nil
	} else if err != nil {
		return nil, err
	}
	if _, err := netcode.OpenReplay(game, data); err != nil {
		return nil, fmt.Errorf("%s is over %d MiB, and no sound replay of this game", path, usualBytes>>20)
	}
	rest, err := io.ReadAll(io.LimitReader(file, maxReplayBytes-usualBytes))
	return append(data, rest...), err
}
