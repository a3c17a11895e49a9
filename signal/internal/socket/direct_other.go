//go:build !linux

package socket

import (
	"io"
	"net"
)

// direct is a shortcut that only Linux has.
type direct struct{ io.Reader }

func newDirect(net.Conn) *direct { return nil }

func (*direct) writeNow([]byte) (int, error) { return 0, nil }
