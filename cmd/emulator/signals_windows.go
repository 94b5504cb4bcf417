package main

import (
	"os"
	"syscall"
)

func forwardedSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }

// outliveReaders has nothing to do: a write to a closed pipe only fails.
func outliveReaders() {}

// terminalDelivered is always true: the console sends its events to every process attached to it.
func terminalDelivered(os.Signal) bool { return true }
