package line

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

const (
	deviceName = "line"
	// table is the routing table that leads to the device.
	table = "100"
)

// openDevice makes a TUN device, which lasts until the file is closed. A packet that
// is written to it arrives as if from outside.
func openDevice(tb testing.TB) *os.File {
	tb.Helper()
	testenv.NeedPrivate(tb)
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		testenv.Missing(tb, "/dev/net/tun", "load the tun module, or give the device to the container ("+err.Error()+")")
	}
	request, _ := unix.NewIfreq(deviceName) // The name is short enough.
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	err = unix.IoctlIfreq(fd, unix.TUNSETIFF, request)
	device := os.NewFile(uintptr(fd), deviceName) // Go can poll it only once it is attached.
	tb.Cleanup(func() { _ = device.Close() })
	testenv.Check(tb, os.NewSyscallError("making the line's device", err))

	// The kernel would refuse packets from outside that bear its own address.
	for setting, value := range map[string]string{deviceName + "/accept_local": "1", deviceName + "/rp_filter": "0", "all/rp_filter": "0"} {
		testenv.Check(tb, os.WriteFile("/proc/sys/net/ipv4/conf/"+setting, []byte(value), 0))
	}
	ip(tb,
		"link set "+deviceName+" addrgenmode none", // A new IPv6 address makes Chromium abort its requests.
		"link set "+deviceName+" txqueuelen 10000 up",
		"route add default dev "+deviceName+" src "+testenv.Address+" table "+table,
		// The rule for the machine's own addresses comes first, unless it is moved.
		"rule add pref 2 lookup local", "rule del pref 0")
	tb.Cleanup(func() { ip(tb, "rule add pref 0 lookup local", "rule del pref 2") })
	return device
}

// divert sends packets to the device, until the test ends. Those that come back out of
// it don't match, as they are not from the interface lo.
func divert(tb testing.TB, selector string) {
	tb.Helper()
	rule := "pref 1 iif lo to " + testenv.Address + " " + selector + " lookup " + table
	ip(tb, "rule add "+rule)
	tb.Cleanup(func() { ip(tb, "rule del "+rule) })
}

func ip(tb testing.TB, commands ...string) {
	tb.Helper()
	cmd := exec.Command(testenv.Need(tb, "ip", "install iproute2"), "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("ip %q: %v: %s", commands, err, out)
	}
}
