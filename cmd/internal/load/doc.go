// Package load holds the benchmarks and the soak test that drive the built
// readyroom over loopback sockets, with a bare WebSocket server to compare it to.
// They read a process's CPU time and memory from /proc, and so need Linux.
package load
