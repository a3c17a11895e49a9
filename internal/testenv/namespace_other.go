//go:build !linux

package testenv

func enter() error { return nil }
