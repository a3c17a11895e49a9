package line

import (
	"encoding/binary"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// packetBytes is the size of a pair's packets, 28 bytes of IP and UDP included.
const packetBytes = 100

// A pair is two sockets, of which one sends the other numbered packets.
type pair struct {
	t        *testing.T
	line     *Line
	from, to *net.UDPConn
	flow     Flow
}

func newPair(t *testing.T, l *Line) pair {
	to, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.ParseIP(testenv.Address)})
	testenv.Check(t, err)
	from, err := net.DialUDP("udp", nil, to.LocalAddr().(*net.UDPAddr))
	testenv.Check(t, err)
	t.Cleanup(func() { _, _ = from.Close(), to.Close() })
	return pair{t, l, from, to, Flow{From: port(from.LocalAddr()), To: port(to.LocalAddr())}}
}

func port(addr net.Addr) uint16 { return netip.MustParseAddrPort(addr.String()).Port() }

// send returns the numbers of the packets that arrived, and what the line counted.
func (p pair) send(packets int) (arrived []int, count Count) {
	p.t.Helper()
	before, data := p.line.Counts()[p.flow], make([]byte, packetBytes-28)
	for i := range packets {
		binary.BigEndian.PutUint16(data, uint16(i))
		_, err := p.from.Write(data)
		testenv.Check(p.t, err)
	}
	testenv.Eventually(p.t, "the line to take every packet", func() bool {
		count = p.line.Counts()[p.flow].Since(before)
		return count.Packets == packets
	})
	testenv.Check(p.t, p.to.SetReadDeadline(time.Now().Add(testenv.Patience)))
	for range packets - count.Lost - count.Overflowed {
		_, err := p.to.Read(data)
		testenv.Check(p.t, err)
		arrived = append(arrived, int(binary.BigEndian.Uint16(data)))
	}
	return arrived, count
}

func TestOnlyJitterChangesTheOrder(t *testing.T) {
	p := newPair(t, Start(t, 1))
	for _, config := range []Config{{}, {RTT: 40 * time.Millisecond}, {Bandwidth: 100_000}, {RTT: 200 * time.Millisecond, Jitter: 100 * time.Millisecond}} {
		p.line.Set(config)
		arrived, count := p.send(100)
		if count != (Count{Packets: 100, Bytes: 100 * packetBytes}) || slices.IsSorted(arrived) != (config.Jitter == 0) {
			t.Errorf("with %+v the line counted %+v, and delivered %v", config, count, arrived)
		}
	}
}

func TestPacketOvertakesOneOnALongerTrip(t *testing.T) {
	p := newPair(t, Start(t, 1))
	p.line.Set(Config{RTT: time.Hour})
	_, err := p.from.Write([]byte{0, 9})
	testenv.Check(t, err)
	testenv.Eventually(t, "the line to take the packet", func() bool { return p.line.Counts()[p.flow].Packets == 1 })
	p.line.Set(Config{})
	if arrived, _ := p.send(2); !slices.Equal(arrived, []int{0, 1}) {
		t.Errorf("the line delivered %v", arrived)
	}
}

func TestSeedPicksWhatIsLost(t *testing.T) {
	var runs [][]int
	for _, seed := range []uint64{1, 1, 2} {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			p := newPair(t, Start(t, seed))
			p.line.Set(Config{Loss: 0.3})
			arrived, _ := p.send(100)
			runs = append(runs, arrived)
		})
	}
	if len(runs) == 3 && (!slices.Equal(runs[0], runs[1]) || slices.Equal(runs[0], runs[2])) {
		t.Errorf("seeds 1, 1 and 2 delivered %v", runs)
	}
}

func TestBurstsKeepTheRateOfLoss(t *testing.T) {
	p := newPair(t, Start(t, 1))
	for burst, want := range map[float64]float64{0: 1.25, 4: 4} {
		p.line.Set(Config{Loss: 0.2, Burst: burst})
		var lost, gaps float64
		for range 50 { // A socket can't hold many more than a hundred.
			arrived, count := p.send(100)
			lost += float64(count.Lost)
			last := -1
			for _, number := range append(arrived, 100) {
				gaps, last = gaps+float64(min(number-last-1, 1)), number
			}
		}
		if lost < 800 || lost > 1200 || lost/gaps < 0.8*want || lost/gaps > 1.2*want {
			t.Errorf("with bursts of %g, %g of 5,000 were lost in %g gaps", burst, lost, gaps)
		}
	}
}

func TestFullQueueDropsTheTail(t *testing.T) {
	var u uplink
	config, start := Config{Bandwidth: 1000, Queue: 250 * time.Millisecond}, time.Now()
	for _, step := range []struct{ sentMs, leftMs int64 }{{0, 100}, {0, 200}, {0, 300}, {0, -1}, {50, 400}, {50, -1}, {900, 1000}} {
		left, ok := u.send(config, start.Add(time.Duration(step.sentMs)*time.Millisecond), 100)
		if ms := left.Sub(start).Milliseconds(); ok != (step.leftMs >= 0) || ok && ms != step.leftMs {
			t.Errorf("%+v: the packet left at %d ms (%t)", step, ms, ok)
		}
	}
}

func TestEachProcessHasOneUplink(t *testing.T) {
	l := Start(t, 1)
	first, second := newPair(t, l), newPair(t, l)
	l.Set(Config{Bandwidth: 1}) // One packet fills it for over a minute.
	_, err := first.from.Write(make([]byte, 100))
	testenv.Check(t, err)
	if _, count := second.send(10); count.Overflowed != 10 {
		t.Errorf("a second socket of this process had %+v", count)
	}

	// The child is left as the only one to have the socket open.
	third := newPair(t, l)
	socket, err := third.from.File()
	testenv.Check(t, err)
	cmd := exec.Command("sh", "-c", "read go; echo hello >&3; read end")
	cmd.ExtraFiles = []*os.File{socket}
	stdin, err := cmd.StdinPipe()
	testenv.Check(t, err)
	child := testenv.Start(t, cmd)
	_, _ = socket.Close(), third.from.Close()
	_, err = io.WriteString(stdin, "\n")
	testenv.Check(t, err)
	child.Await("its packet", func() bool { return l.Counts()[third.flow].Packets == 1 })
	if count := l.Counts()[third.flow]; count.Overflowed != 0 {
		t.Errorf("another process had %+v", count)
	}
}

func TestTCPIsCarriedOneWay(t *testing.T) {
	l := Start(t, 1)
	listener, err := net.Listen("tcp", testenv.Address+":0")
	testenv.Check(t, err)
	defer listener.Close()
	l.CarryTCP(strconv.Itoa(int(port(listener.Addr()))))
	conn, err := net.DialTimeout("tcp", listener.Addr().String(), testenv.Patience)
	testenv.Check(t, err)
	defer conn.Close()
	up := Flow{TCP: true, From: port(conn.LocalAddr()), To: port(listener.Addr())}
	if counts := l.Counts(); len(counts) != 1 || counts[up].Packets == 0 || sender(up) != os.Getpid() {
		t.Errorf("the line counted %+v, from process %d", counts, sender(up))
	}
}
