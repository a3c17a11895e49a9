// Package line puts a bad line under the real sockets of a test, on Linux.
//
// It carries every UDP packet for testenv.Address, in the private network only. So
// it works below SCTP, whose congestion control sees its loss and its queues.
//
// A process stands for a machine: all its sockets share one uplink. So do all the tabs
// of one browser, and peers that run inside the test. Downlinks have no limit.
package line
