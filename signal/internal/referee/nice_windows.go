package referee

import (
	"os/exec"
	"syscall"
)

func startNicely(cmd *exec.Cmd) error {
	const belowNormalPriorityClass = 0x4000
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: belowNormalPriorityClass}
	return cmd.Start()
}
