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
	raw         syscall.RawConn
	read, write transfer
	// These are made once, to spare each call an allocation.
	tryRead  func(fd uintptr) (done bool)
	tryWrite func(fd uintptr)
}

// transfer is the argument and the results of a system call.
type transfer struct {
	p     []byte
	n     int
	errno syscall.Errno
}

func (t *transfer) try(call, fd uintptr) (done bool) {
	for t.errno = syscall.EINTR; t.errno == syscall.EINTR; {
		n, _, errno := syscall.RawSyscall(call, fd, uintptr(unsafe.Pointer(unsafe.SliceData(t.p))), uintptr(len(t.p)))
		t.n, t.errno = max(int(n), 0), errno
	}
	return t.errno != syscall.EAGAIN
}

// finish returns the results, unless the wait for them failed.
func (t *transfer) finish(waiting error) (int, error) {
	t.p = nil
	switch {
	case waiting != nil:
		return 0, waiting
	case t.errno != 0 && t.errno != syscall.EAGAIN:
		return 0, t.errno
	}
	return t.n, nil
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
	d.tryRead = func(fd uintptr) bool { return d.read.try(syscall.SYS_READ, fd) }
	d.tryWrite = func(fd uintptr) { d.write.try(syscall.SYS_WRITE, fd) }
	return d
}

// Read waits as a net.Conn does, deadlines included.
func (d *direct) Read(p []byte) (int, error) {
	d.read.p = p
	n, err := d.read.finish(d.raw.Read(d.tryRead))
	if n == 0 && err == nil && len(p) > 0 {
		err = io.EOF
	}
	return n, err
}

// writeNow writes as much as the kernel takes at once. Calls must not overlap.
func (d *direct) writeNow(p []byte) (int, error) {
	d.write.p = p
	return d.write.finish(d.raw.Control(d.tryWrite))
}
