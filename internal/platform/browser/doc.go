// Package browser makes exceptions, promises and event listeners safe to use
// through syscall/js. It is empty on other targets.
package browser
