package testenv

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// network is a script for ip: one interface with a default route, whose far end
// leads nowhere.
const network = `link set lo up
link add v0 type veth peer name v1
address add ` + Address + `/24 dev v0
link set v0 up
link set v1 up
route add default dev v0
`

// childVariable marks the process that was started in a new namespace.
const childVariable = "TESTENV_NEW_NAMESPACE"

func enter() error {
	ip, ok := find("ip")
	if !ok || Private() || fuzzing() {
		return nil
	}
	if os.Getenv(childVariable) != "" {
		if out, err := setUp(ip).CombinedOutput(); err != nil {
			return fmt.Errorf("setting up the private network: %w: %s", err, out)
		}
		return os.Unsetenv(childVariable)
	}
	// A trial in a namespace of its own shows whether the system allows all this.
	if allowed := isolated(setUp(ip)).Run() == nil; !allowed {
		return nil
	}
	return runAgain()
}

// fuzzing reports whether this is a fuzzing run, whose workers talk over
// inherited files that a second process would not have.
func fuzzing() bool {
	return slices.ContainsFunc(os.Args, func(arg string) bool {
		return strings.HasPrefix(arg, "-test.fuzz=") || arg == "-test.fuzzworker"
	})
}

func setUp(ip string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), ip, "-batch", "-")
	cmd.Stdin = strings.NewReader(network)
	return cmd
}

// runAgain runs this program in a new namespace and exits as it does.
func runAgain() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := isolated(exec.CommandContext(context.Background(), self, os.Args[1:]...))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	// The module proxy is out of reach there, so a build should not wait for it.
	cmd.Env = append(os.Environ(), childVariable+"=1", "GOPROXY=off")
	runtime.LockOSThread() // Pdeathsig follows the thread that started the child.
	err = cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(exit.ExitCode(), 1))
	}
	if err == nil {
		os.Exit(0)
	}
	return err
}

func isolated(cmd *exec.Cmd) *exec.Cmd {
	attr := &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		attr.Cloneflags |= syscall.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	cmd.SysProcAttr = attr
	return cmd
}

// unprivileged has a program that refuses to run as root see itself as nobody. Its files stay this user's.
func unprivileged(cmd *exec.Cmd) *exec.Cmd {
	const nobody = 65534
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{ContainerID: nobody, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}},
		}
	}
	return cmd
}
