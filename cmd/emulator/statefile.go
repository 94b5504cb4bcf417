package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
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
	saved      [sha256.Size]byte
	stop, done chan struct{}
}

// openStateFile loads the file if there is one.
func openStateFile(s *server.Server, path string) (*stateFile, error) {
	f := &stateFile{server: s, path: path, mode: 0o600, stop: make(chan struct{}), done: make(chan struct{})}
	if err := f.load(); err != nil {
		return nil, fmt.Errorf("cannot use the state file %s, which is left as it is: %w", path, err)
	}
	return f, nil
}

func (f *stateFile) load() error {
	info, err := os.Stat(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return rootCause(err)
	case !info.Mode().IsRegular():
		return errors.New("it is not a regular file")
	}
	f.mode = info.Mode().Perm()
	text, err := os.ReadFile(f.path)
	if err != nil || len(text) == 0 { // as mktemp leaves it
		return rootCause(err)
	}
	// Load also takes gcloud's output, which the first save would overwrite.
	content, err := snapshot.Read(bytes.NewReader(text))
	if err != nil {
		return err
	}
	if content.Snapshot == nil {
		return errors.New("it is not a snapshot; what gcloud printed goes to --load")
	}
	f.saved = sha256.Sum256(text)
	return f.server.Load(bytes.NewReader(text))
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

func (f *stateFile) close() error {
	close(f.stop)
	<-f.done
	return f.save()
}

// save writes the state if it has changed.
func (f *stateFile) save() error {
	var text bytes.Buffer
	if err := f.server.Save(&text, server.AllProjects); err != nil {
		return fmt.Errorf("saving the state: %w", err)
	}
	sum := sha256.Sum256(text.Bytes())
	if sum == f.saved {
		return nil
	}
	if err := atomicfile.Write(f.path, text.Bytes(), f.mode); err != nil {
		return fmt.Errorf("saving the state: %w", err)
	}
	f.saved = sum
	return nil
}
