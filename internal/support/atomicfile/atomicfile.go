// Package atomicfile replaces a file so that a crash leaves the old one or the new one.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write writes data beside path and renames it into place.
func Write(path string, data []byte, mode fs.FileMode) error {
	_, err := Stream(path, mode, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
	return err
}

// Stream is Write for data that need not be in memory at once. If write fails, the old file stays.
// It describes the file as written, which a later look at the path may no longer find.
func Stream(path string, mode fs.FileMode, write func(io.Writer) error) (fs.FileInfo, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", path, err)
	}
	err = errors.Join(write(draft), draft.Chmod(mode), draft.Sync())
	written, noInfo := draft.Stat()
	if err = errors.Join(err, noInfo, draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return nil, fmt.Errorf("writing %s: %w", path, errors.Join(err, os.Remove(draft.Name())))
	}
	return written, nil
}
