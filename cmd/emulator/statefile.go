package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"time"

	"github.com/emulator/emulator/internal/store/snapshot"
	"github.com/emulator/emulator/internal/support/atomicfile"
	"github.com/emulator/emulator/server"
)

const (
	savePause = time.Second
	// A large state is saved less often, so that saving takes a tenth of the time at most.
	pausePerSaveTime = 10
)

// stateFile keeps a server's state on disk.
type stateFile struct {
	server     *server.Server
	path       string
	mode       fs.FileMode
	lock       stateLock
	written    fs.FileInfo // of the file as it was last read or written
	sum        []byte      // of its text
	stop, done chan struct{}
}

// openStateFile locks the file, and loads it if there is one.
func openStateFile(s *server.Server, path string) (*stateFile, error) {
	f := &stateFile{server: s, path: path, mode: 0o600, lock: lockFor(path), stop: make(chan struct{}), done: make(chan struct{})}
	if err := f.load(); err != nil {
		f.lock.release()
		return nil, fmt.Errorf("cannot use the state file %s, which is left as it is: %w", path, err)
	}
	return f, nil
}

func (f *stateFile) load() error {
	if err := f.lock.hold(); err != nil {
		return err
	}
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return rootCause(err)
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	if f.mode = info.Mode().Perm(); info.Size() == 0 { // as mktemp leaves it
		return nil
	}
	file, err := os.Open(f.path)
	if err != nil {
		return rootCause(err)
	}
	defer func() { _ = file.Close() }()
	// Load also takes gcloud's output, which the first save would overwrite.
	isSnapshot, err := snapshot.IsSnapshot(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return err
	}
	if !isSnapshot {
		return errors.New("it is not a snapshot; what gcloud printed goes to --load")
	}
	sum := sha256.New()
	err = f.server.Load(io.TeeReader(io.NewSectionReader(file, 0, info.Size()), sum))
	f.written, f.sum = info, sum.Sum(nil)
	return err
}

// keepSaving saves now, so that a path that cannot be written fails at the start, and then until close.
func (f *stateFile) keepSaving(logger *slog.Logger) error {
	if err := f.save(); err != nil {
		return err
	}
	go func() {
		defer close(f.done)
		for pause := savePause; ; {
			select {
			case <-f.stop:
				return
			case <-time.After(pause):
			}
			began := time.Now()
			if err := f.save(); err != nil {
				logger.Error("the state was not saved", "cause", err)
			}
			pause = max(savePause, pausePerSaveTime*time.Since(began))
		}
	}()
	return nil
}

// close saves for the last time. What the file cannot take goes to a temporary one, so that nothing is lost.
func (f *stateFile) close() error {
	close(f.stop)
	<-f.done
	defer f.lock.release()
	err := f.save()
	if err == nil {
		return nil
	}
	spare, noSpare := os.CreateTemp("", "emulator-state-*.json")
	if noSpare == nil {
		noSpare = errors.Join(f.server.Save(spare, server.AllProjects), spare.Close())
	}
	if noSpare != nil {
		return errors.Join(err, noSpare)
	}
	return fmt.Errorf("%w\nThe state is in %s instead", err, spare.Name())
}

// save writes the state unless the file holds it.
func (f *stateFile) save() error {
	if err := f.lock.hold(); err != nil {
		return fmt.Errorf("saving the state to %s: %w", f.path, err)
	}
	if f.isCurrent() {
		return nil
	}
	sum := sha256.New()
	written, err := atomicfile.Stream(f.path, f.mode, func(w io.Writer) error {
		return f.server.Save(io.MultiWriter(w, sum), server.AllProjects)
	})
	if err != nil {
		return fmt.Errorf("saving the state: %w", err)
	}
	f.written, f.sum = written, sum.Sum(nil)
	return nil
}

// isCurrent reports whether the file is still the one last seen, and the state still the one in it.
func (f *stateFile) isCurrent() bool {
	now, err := os.Stat(f.path)
	if err != nil || !os.SameFile(now, f.written) || now.Size() != f.written.Size() || !now.ModTime().Equal(f.written.ModTime()) {
		return false
	}
	sum := sha256.New()
	return f.server.Save(sum, server.AllProjects) == nil && bytes.Equal(sum.Sum(nil), f.sum)
}
