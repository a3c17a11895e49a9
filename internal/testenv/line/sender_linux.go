package line

import (
	"fmt"
	"os"
	"slices"

	"github.com/prometheus/procfs"
)

// sender returns the ID of the process that a flow comes from, or 0 if its socket has
// closed. Errors are of that kind too: processes come and go while it looks.
func sender(flow Flow) int {
	fs, _ := procfs.NewDefaultFS()
	sockets := socketsOf(fs, flow)
	ours, _ := os.Readlink("/proc/self/ns/net")
	processes, _ := fs.AllProcs()
	for _, process := range processes {
		if network, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/net", process.PID)); network != ours {
			continue
		}
		files, _ := process.FileDescriptorTargets()
		if slices.ContainsFunc(files, func(file string) bool { return sockets[file] }) {
			return process.PID
		}
	}
	return 0
}

// socketsOf returns the sockets on a flow's source port, by their names as open files.
func socketsOf(fs procfs.FS, flow Flow) map[string]bool {
	var v4, v6 procfs.NetUDP // A socket of IPv6 can send IPv4 too.
	if flow.TCP {
		tcp4, _ := fs.NetTCP()  //nolint:staticcheck // Its successor is for hosts with very many sockets.
		tcp6, _ := fs.NetTCP6() //nolint:staticcheck // The same.
		v4, v6 = procfs.NetUDP(tcp4), procfs.NetUDP(tcp6)
	} else {
		v4, _ = fs.NetUDP()
		v6, _ = fs.NetUDP6()
	}
	sockets := map[string]bool{}
	for _, socket := range slices.Concat(v4, v6) {
		if socket.LocalPort == uint64(flow.From) {
			sockets[fmt.Sprintf("socket:[%d]", socket.Inode)] = true
		}
	}
	return sockets
}
