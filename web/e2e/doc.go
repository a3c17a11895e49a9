// Package e2e tests the real binary in real browsers, as its users would.
//
// The tests run in a private network namespace, each with a browser of its own. They
// find Chromium on PATH or in $CHROMIUM. With -shots DIR they save a screenshot of
// each screen that they check for accessibility, and of each tab of a failed test.
// Those named TestSoak are long, and run only with SOAK=true.
package e2e
