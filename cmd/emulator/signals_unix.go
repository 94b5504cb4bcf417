//go:build unix

package main

import (
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// forwardedSignals are those that ask a process to end.
func forwardedSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM}
	if signal.Ignored(syscall.SIGHUP) { // catching it would undo nohup, for the child too
		return signals
	}
	return append(signals, syscall.SIGHUP)
}

// outliveReaders makes a write to a closed standard stream fail, where it would end the process.
// The signal is caught and not ignored, as a child would inherit that.
func outliveReaders() { signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) }

// terminalDelivered reports whether a signal is taken to come from the keyboard,
// which sends it to the whole foreground group, the child included.
func terminalDelivered(s os.Signal) bool {
	if s != syscall.SIGINT && s != syscall.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer func() { _ = terminal.Close() }()
	foreground, noGroup := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	own, noOwn := unix.Getpgid(0)
	return noGroup == nil && noOwn == nil && foreground == own
}
