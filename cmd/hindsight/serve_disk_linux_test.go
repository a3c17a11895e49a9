package main

import (
	"crypto/rand"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/hindsight-netplay/hindsight/internal/testenv"
)

// slowDisk has each of a running server's fsync calls take so long. The process prints them.
func (s server) slowDisk(delay string) *testenv.Process {
	s.tb.Helper()
	strace := testenv.Start(s.tb, exec.Command(testenv.Need(s.tb, "strace", "install strace"),
		"-f", "-p", strconv.Itoa(s.Cmd.Process.Pid), "-e", "trace=fsync", "-e", "signal=none", "-e", "inject=fsync:delay_enter="+delay))
	strace.AwaitOutput("attached")
	return strace
}

// rush has so many open a room at once, and returns when the last was in.
func (s server) rush(players int) time.Duration {
	var joining sync.WaitGroup
	began := time.Now()
	for range players {
		joining.Go(func() {
			if c, _ := attempt(s.tb.Context(), s.url, rand.Text()); c == nil {
				s.tb.Error("a guest did not get in")
			}
		})
	}
	joining.Wait()
	return time.Since(began)
}

func TestOneCommitServesAllWhoWait(t *testing.T) {
	t.Parallel()
	s := serve(t, t.TempDir())
	s.rush(1)
	strace := s.slowDisk("1s")
	s.rush(50)
	testenv.Check(t, s.Cmd.Process.Signal(syscall.SIGTERM))
	s.Succeed()
	// Closing the database takes some too.
	if syncs := strings.Count(strace.Stderr.String(), "fsync("); syncs == 0 || syncs > 12 {
		t.Errorf("50 joins took %d fsync calls", syncs)
	}
}

func TestGuestsGetInWhileFsyncHangs(t *testing.T) {
	t.Parallel()
	s := serve(t, t.TempDir())
	strace := s.slowDisk("1000s")
	s.rush(5)
	if status, text := fetch(t, http.DefaultClient, s.url+"healthz"); status != http.StatusServiceUnavailable || !strings.Contains(text, "disk may hang") {
		t.Errorf("health is %d %q", status, text)
	}
	s.AwaitOutput("can't save rooms")
	strace.Kill()
	s.AwaitOutput("being saved again")
}

// BenchmarkSlowDisk reports when the last of 50 who join at once is in.
func BenchmarkSlowDisk(b *testing.B) {
	for _, fsync := range []string{"1s", "1000s"} {
		b.Run(fsync, func(b *testing.B) {
			s := serve(b, b.TempDir())
			s.rush(1)
			s.slowDisk(fsync)
			b.ReportMetric(s.rush(50).Seconds(), "s")
			b.ReportMetric(0, "ns/op")
		})
	}
}
