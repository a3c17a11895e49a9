//go:build !linux

package testenv

import (
	"os/exec"
)

func enter() error { return nil }

func unprivileged(cmd *exec.Cmd) *exec.Cmd { return cmd }
