package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// outgoing returns the subfolder that holds the old files of dir until the new set is committed.
func (s Set) outgoing(dir string) string { return filepath.Join(dir, ".patchdict-outgoing-"+s.Seal) }

// swap replaces the set in dir by the one in the folder aside, or leaves it as it was.
func (s Set) swap(dir, aside string) error {
	old := s.written(dir)
	if err := os.Mkdir(s.outgoing(dir), 0o777); err != nil {
		return writeError(dir, asInUse(err))
	}
	err := s.moveOut(dir, old)
	if err == nil {
		err = writeError(dir, asInUse(rename(aside, filepath.Join(dir, incoming))))
	}
	if err != nil {
		return errors.Join(err, writeError(dir, s.moveIn(s.outgoing(dir), dir)))
	}
	return writeError(dir, s.settle(dir))
}

// asInUse blames another run for a hidden folder that exists already.
func asInUse(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return errInUse
	}
	return err
}

// moveOut moves the seal, the list and the other old files to the outgoing folder.
func (s Set) moveOut(dir string, old []string) error {
	for _, name := range append([]string{s.Seal, s.listFile()}, old...) {
		path := filepath.Join(dir, name)
		if isMissing(path) {
			continue
		}
		if err := rename(path, filepath.Join(s.outgoing(dir), name)); err != nil {
			return heldError(path, err)
		}
	}
	return nil
}

// settle moves a committed set into place, or else the old one back. It may be cut off and run again.
func (s Set) settle(dir string) error {
	from := filepath.Join(dir, incoming)
	waiting, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return s.moveIn(s.outgoing(dir), dir)
	}
	if err != nil {
		return err
	}
	// The seal moves last, so files without it are a set of another kind.
	if len(waiting) > 0 && isMissing(filepath.Join(from, s.Seal)) {
		return errInUse
	}
	// The commit reaches the disk before the old files go, and they go while it still shows.
	if err := syncFolder(dir); err != nil {
		return err
	}
	if err := os.RemoveAll(s.outgoing(dir)); err != nil {
		return err
	}
	return s.moveIn(from, dir)
}

// moveIn moves the files of a set from a hidden folder to dir, the seal last, and removes that folder.
func (s Set) moveIn(from, dir string) error {
	if isMissing(from) {
		return nil
	}
	for _, name := range slices.Concat([]string{s.listFile()}, s.names()) {
		path := filepath.Join(from, name)
		if isMissing(path) {
			continue
		}
		if err := rename(path, filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return os.Remove(from)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
