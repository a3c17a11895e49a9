//go:build !js

package view

// density is 1 on a desktop, which has no page to fit in with.
func density(int) float64 { return 1 }
