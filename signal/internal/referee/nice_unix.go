//go:build unix

package referee

import (
	"os/exec"
	"syscall"
)

// startNicely gives the child a group of its own, since on Linux that is the way to reach all of its threads.
func startNicely(cmd *exec.Cmd) error {
	const lowest = 19
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, lowest) // It may have ended.
	}
	return err
}
