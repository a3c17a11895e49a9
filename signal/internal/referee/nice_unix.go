//go:build unix

package referee

import (
	"os/exec"
	"syscall"
)

// startNicely gives the child a group of its own, since on Linux that is the way to reach all of its threads.
func startNicely(cmd *exec.Cmd) error {
	const low = 10 // At 19, a busy machine would give it too little time to finish.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if err == nil {
		_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, low) // It may have ended.
	}
	return err
}
