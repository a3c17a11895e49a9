package socket

import (
	"io"
	"net"
	"syscall"
	"unsafe"
)

// direct is bare TCP, read and written by system calls that the scheduler is not
// told of. They never block, and telling it wakes its monitor thread for every
// burst of packets.
type direct struct {
	raw syscall.RawConn

	// The read in progress. Fields and a func made once spare it an allocation.
	into    []byte
	n       int
	errno   syscall.Errno
	attempt func(fd uintptr) (done bool)
}

// newDirect returns nil for a connection that is not bare TCP.
func newDirect(conn net.Conn) *direct {
	tcp, ok := conn.(*net.TCPConn)
	if !ok {
		return nil
	}
	raw, err := tcp.SyscallConn()
	if err != nil {
		return nil
	}
	d := &direct{raw: raw}
	d.attempt = func(fd uintptr) bool {
		d.n, d.errno = transfer(syscall.SYS_READ, fd, d.into)
		return d.errno != syscall.EAGAIN
	}
	return d
}

// Read waits as a net.Conn does, deadlines included.
func (d *direct) Read(p []byte) (int, error) {
	d.into = p
	err := d.raw.Read(d.attempt)
	d.into = nil
	switch {
	case err != nil:
		return 0, err
	case d.errno != 0:
		return 0, d.errno
	case d.n == 0 && len(p) > 0:
		return 0, io.EOF
	}
	return d.n, nil
}

// writeNow writes as much as the kernel takes at once.
func (d *direct) writeNow(p []byte) (n int, err error) {
	var errno syscall.Errno
	err = d.raw.Control(func(fd uintptr) { n, errno = transfer(syscall.SYS_WRITE, fd, p) })
	if errno != 0 && errno != syscall.EAGAIN {
		err = errno
	}
	return n, err
}

func transfer(call, fd uintptr, p []byte) (int, syscall.Errno) {
	for {
		n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)))
		if errno != syscall.EINTR {
			return max(int(n), 0), errno
		}
	}
}
