package turn

import (
	"errors"
	"net"
	"syscall"

	"golang.org/x/net/ipv4"
)

// listener answers each client from the address that the client wrote to. On a
// machine with several, such as one with a floating address, the kernel may pick
// another, and the client's router would drop the answer.
//
// That address rides in the Zone of the client's, which IPv4 has no use for and
// pion hands back untouched. So nothing is remembered for strangers' packets.
type listener struct {
	net.PacketConn
	ip *ipv4.PacketConn
}

func listen(address string) (net.PacketConn, error) {
	conn, err := net.ListenPacket("udp4", address)
	if err != nil {
		return nil, err
	}
	ip := ipv4.NewPacketConn(conn)
	if supported := ip.SetControlMessage(ipv4.FlagDst, true) == nil; !supported {
		return plainListener{conn}, nil
	}
	return listener{conn, ip}, nil
}

func (l listener) ReadFrom(p []byte) (int, net.Addr, error) {
	n, header, from, err := l.ip.ReadFrom(p)
	if udp, ok := from.(*net.UDPAddr); ok && header != nil {
		udp.Zone = header.Dst.String()
	}
	return n, from, err
}

func (l listener) WriteTo(p []byte, to net.Addr) (int, error) {
	udp := *to.(*net.UDPAddr)
	source := net.ParseIP(udp.Zone)
	udp.Zone = ""
	return l.ip.WriteTo(p, &ipv4.ControlMessage{Src: source}, &udp)
}

// plainListener is for Windows, which does not say where a packet was sent to.
type plainListener struct{ net.PacketConn }

func (l plainListener) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		if n, from, err := l.PacketConn.ReadFrom(p); !oversized(err) {
			return n, from, err
		}
	}
}

// oversized reports whether a read failed only because the packet was larger than
// the buffer. Windows makes that an error, and pion stops for good at any.
func oversized(err error) bool { return errors.Is(err, errWindowsMessageSize) }

const errWindowsMessageSize = syscall.Errno(10040)
