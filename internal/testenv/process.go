package testenv

import (
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Process is a program that runs until it ends, is killed, or the test is over.
type Process struct {
	Cmd            *exec.Cmd
	Stdout, Stderr Output

	tb    testing.TB
	ended chan struct{}
}

// Start starts a program. If the test fails, the end of its output is logged.
func Start(tb testing.TB, cmd *exec.Cmd) *Process {
	tb.Helper()
	p := &Process{Cmd: cmd, tb: tb, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.Stdout, &p.Stderr, time.Second
	Check(tb, cmd.Start())
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(p.ended)
	}()
	tb.Cleanup(func() {
		if p.Kill(); tb.Failed() && p.Printed() != "" {
			tb.Logf("%s ended its output with:\n%s%s", cmd, p.Stdout.tail(), p.Stderr.tail())
		}
	})
	return p
}

// Running reports whether the program has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// Kill ends the program with no chance to say goodbye.
func (p *Process) Kill() {
	_ = p.Cmd.Process.Kill() // It may have ended already.
	<-p.ended
}

// Wait waits for the program to end.
func (p *Process) Wait() (exitCode int) {
	p.tb.Helper()
	Eventually(p.tb, "the end of "+p.Cmd.String(), func() bool { return !p.Running() })
	return p.Cmd.ProcessState.ExitCode()
}

// Succeed waits for a program that must end well, and returns its standard output.
func (p *Process) Succeed() string {
	p.tb.Helper()
	if code := p.Wait(); code != 0 {
		p.tb.Fatalf("%s exited with %d", p.Cmd, code)
	}
	return p.Stdout.String()
}

// Refuse waits for a hindsight command that must fail with one line, which it returns.
func (p *Process) Refuse() string {
	p.tb.Helper()
	if code := p.Wait(); code != 1 || len(p.Stderr.Lines()) != 1 || !strings.HasPrefix(p.Stderr.String(), "hindsight: ") {
		p.tb.Errorf("%v exited with %d, and printed %q", p.Cmd.Args[1:], code, &p.Stderr)
	}
	return p.Stderr.String()
}

// Await waits for a condition, which must come to hold before the program ends.
func (p *Process) Await(what string, done func() bool) {
	p.tb.Helper()
	Eventually(p.tb, what, func() bool {
		running := p.Running()
		reached := done()
		if !reached && !running {
			p.tb.Fatalf("%s ended before %s", p.Cmd, what)
		}
		return reached
	})
}

// AwaitOutput waits for a pattern in either output, and returns its last group.
func (p *Process) AwaitOutput(pattern string) string {
	p.tb.Helper()
	var match []string
	re := regexp.MustCompile(pattern)
	p.Await("the output "+pattern, func() bool {
		match = re.FindStringSubmatch(p.Printed())
		return match != nil
	})
	return match[len(match)-1]
}

// Printed returns both outputs so far.
func (p *Process) Printed() string { return p.Stdout.String() + p.Stderr.String() }

// Output collects text, and may be read while it is written.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Lines returns the lines that are complete.
func (o *Output) Lines() []string {
	lines := strings.Split(o.String(), "\n")
	return lines[:len(lines)-1]
}

func (o *Output) tail() string {
	text := o.String()
	return text[max(0, len(text)-3000):]
}
