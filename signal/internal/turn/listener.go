package turn

import (
	"net"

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
		return conn, nil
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
