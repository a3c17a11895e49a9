package view

import "syscall/js"

// density returns the pixels in a CSS pixel, for a screen that spans the window.
func density(width int) float64 {
	if window := js.Global().Get("innerWidth"); window.Truthy() {
		return float64(width) / window.Float()
	}
	return 1
}
