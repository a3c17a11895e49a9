package referee

import (
	"os/exec"
	"syscall"
)

func startNicely(cmd *exec.Cmd) error {
	const idlePriorityClass = 0x40
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: idlePriorityClass}
	return cmd.Start()
}
