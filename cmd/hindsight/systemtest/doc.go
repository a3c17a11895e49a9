// Package systemtest tests the hindsight command from outside, as real
// processes, and the module as someone who installs or imports it.
package systemtest
