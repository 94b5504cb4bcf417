package terraform

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// localBackend overrides whatever backend or cloud block a configuration has. Overrides are read in the order of their names.
const (
	localBackendFile = "zzz_emulator_override.tf"
	localBackend     = "terraform {\n  backend \"local\" {}\n}\n"
)

// Copy copies a configuration to the same path under a new root, and gives it a local state. The folders
// above it hold links to their other entries, so that a module at ../../modules is still found.
func Copy(folder, root string) (copied string, err error) {
	if folder, err = filepath.Abs(folder); err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	entries, unreadable := os.ReadDir(folder)
	if err != nil || unreadable != nil {
		return "", fmt.Errorf("cannot read the folder: %w", cmp.Or(err, unreadable))
	}
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isConfiguration(e.Name()) }) {
		return "", fmt.Errorf("%s holds no .tf file", folder)
	}
	under := func(path string) string {
		return filepath.Join(root, strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	if err := CopyFiles(folder, under(folder)); err != nil {
		return "", err
	}
	for child := folder; child != filepath.Dir(child); child = filepath.Dir(child) {
		siblings, _ := os.ReadDir(filepath.Dir(child)) // what cannot be read or linked is missed only if a module is in it
		for _, sibling := range siblings {
			path := filepath.Join(filepath.Dir(child), sibling.Name())
			_ = os.Symlink(path, under(path))
		}
	}
	return under(folder), os.WriteFile(filepath.Join(under(folder), localBackendFile), []byte(localBackend), 0o600)
}

func isConfiguration(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return strings.HasSuffix(name, ".tf") || strings.HasSuffix(name, ".tofu")
}

// maxCopied bounds the size of a configuration's folder.
const maxCopied = 1 << 30

// CopyFiles copies a folder into another, less its states and what init and git keep in it.
func CopyFiles(from, to string) error {
	var size int64
	holdsTheCopy := func(path string) bool { return path != from && strings.HasPrefix(to, path+string(filepath.Separator)) }
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, _ := filepath.Rel(from, path)
		target, name := filepath.Join(to, relative), entry.Name()
		switch {
		case entry.IsDir() && (name == ".git" || name == ".terraform" || name == "terraform.tfstate.d" || holdsTheCopy(path)):
			return filepath.SkipDir
		case entry.IsDir():
			return os.MkdirAll(target, 0o700)
		case strings.HasPrefix(name, StateFile) || name == "."+StateFile+".lock.info":
			return nil
		}
		info, err := os.Stat(path) // a link to a file is copied as the file, so that nothing writes through it
		if err != nil || !info.Mode().IsRegular() {
			if destination, err := os.Readlink(path); err == nil {
				return os.Symlink(destination, target)
			}
			return nil
		}
		if size += info.Size(); size > maxCopied {
			return fmt.Errorf("%s holds more than the limit of %d GiB", from, maxCopied>>30)
		}
		content, err := os.ReadFile(path)
		return errors.Join(err, os.WriteFile(target, content, info.Mode().Perm()|0o200))
	})
}

// Mentions reports whether the root module's files hold a text.
func (w Workspace) Mentions(text string) bool {
	entries, _ := os.ReadDir(w.Dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		if !isConfiguration(e.Name()) {
			return false
		}
		content, _ := os.ReadFile(filepath.Join(w.Dir, e.Name()))
		return strings.Contains(string(content), text)
	})
}
