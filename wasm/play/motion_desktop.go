//go:build !js

package play

func reducedMotion() bool { return false }
