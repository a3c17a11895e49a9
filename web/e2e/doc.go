// Package e2e tests the real binary in real browsers, as its users would.
//
// The tests run one at a time, in a private network namespace. They find
// Chromium on PATH or in $CHROMIUM. With -shots DIR they save a screenshot of
// each screen that they check for accessibility, and of each tab of a failed test.
package e2e
