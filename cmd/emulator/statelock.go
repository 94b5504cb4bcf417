package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	// lockPatience lets an emulator that was just told to stop finish its last save.
	lockPatience = 2 * time.Second
	lockPause    = 20 * time.Millisecond
)

// stateLock keeps other emulators off a state file. It is a file of its own, as each save replaces that one.
type stateLock struct{ file *flock.Flock }

func lockFor(path string) stateLock {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return stateLock{flock.New(filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+"-lock"), flock.SetPermissions(0o644))}
}

// hold takes the lock, and takes it anew if its file has been removed.
func (l stateLock) hold() error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	for !l.isHeld() {
		_ = l.file.Unlock() // of a file that is gone
		switch _, err := l.file.TryLockContext(ctx, lockPause); {
		case errors.Is(err, context.DeadlineExceeded):
			return errors.New("another emulator is using it; give each a file of its own, or share one emulator")
		case err != nil:
			return fmt.Errorf("making a lock in its folder: %w", rootCause(err))
		}
	}
	return nil
}

func (l stateLock) isHeld() bool {
	held, noHandle := l.file.Stat()
	named, noFile := os.Stat(l.file.Path())
	return l.file.Locked() && noHandle == nil && noFile == nil && os.SameFile(held, named)
}

func (l stateLock) release() {
	if l.isHeld() {
		_ = os.Remove(l.file.Path()) // one that stays, as on Windows, holds nobody up
	}
	_ = l.file.Unlock()
}
