package safefile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// incoming is the subfolder that holds a complete new set of files while they
// are being moved into place.
const incoming = ".patchdict-incoming"

const (
	// finishingTime is how long a living writer is given to move its files into place.
	finishingTime = 200 * time.Millisecond
	// abandonedAge is the age from which partial files are taken for those of a killed process.
	abandonedAge = time.Hour
)

// Set is a kind of result: files that belong together in a folder, where other
// files may lie too.
//
// A new set is written aside, and one rename commits it. Only then are the old
// files replaced, with the seal removed first and put back last, so a folder
// that has the seal never mixes two sets. If the process dies among those few
// renames, the next Check or Sealed completes them.
type Set struct {
	// Seal is the name of the file whose presence shows that the set is whole.
	Seal string
	// Others holds the names of all other files that a set may have.
	Others []string
	// Witness is one of Others that every set has. Another program may use the
	// seal's name, but hardly both.
	Witness string
}

// Sealed reports whether dir holds a whole set. It first completes a replacement
// that was cut off.
func (s Set) Sealed(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if exists(incoming) {
		time.Sleep(finishingTime)
	}
	if err := s.finish(dir); err != nil {
		return false
	}
	return exists(s.Seal) && exists(s.Witness)
}

// Check reports why a set could not be written to dir. Only the files of an
// earlier set may be replaced.
func (s Set) Check(dir string, inputs []string) error {
	if err := probe(dir); err != nil {
		return writeError(dir, err)
	}
	sealed := s.Sealed(dir)
	for _, name := range append([]string{s.Seal}, s.Others...) {
		path := filepath.Join(dir, name)
		if err := checkTarget(path, inputs); err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && !sealed {
			return fmt.Errorf("%s: it exists and is not part of an earlier result of this command; "+
				"remove it or choose another folder", path)
		}
	}
	return nil
}

// Write replaces the set in dir by files, whose contents it makes concurrently.
func (s Set) Write(ctx context.Context, dir string, files map[string]Content) error {
	removeAbandoned(dir)
	partial := filepath.Join(dir, partialPrefix+rand.Text())
	if err := os.MkdirAll(partial, 0o777); err != nil {
		return writeError(dir, err)
	}
	defer os.RemoveAll(partial)
	group, writing := errgroup.WithContext(ctx)
	for name, content := range files {
		group.Go(func() error {
			return writeError(filepath.Join(dir, name), create(writing, filepath.Join(partial, name), 0o666, content))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.Rename(partial, filepath.Join(dir, incoming)); err != nil {
		return writeError(dir, err)
	}
	return writeError(dir, s.finish(dir))
}

// removeAbandoned clears away what killed processes left in dir, as far as it can.
func removeAbandoned(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), partialPrefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAge {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// finish moves a committed set into place. It may be cut off and run again.
func (s Set) finish(dir string) error {
	from := filepath.Join(dir, incoming)
	entries, readErr := os.ReadDir(from)
	if errors.Is(readErr, fs.ErrNotExist) {
		return nil
	}
	var waiting []string
	for _, entry := range entries {
		waiting = append(waiting, entry.Name())
	}
	if slices.Contains(waiting, s.Seal) { // the seal moves last, so without it all have moved
		if err := s.removeOld(dir, waiting); err != nil {
			return err
		}
		if err := s.moveIn(dir, waiting); err != nil {
			return err
		}
	}
	return errors.Join(readErr, os.Remove(from))
}

// removeOld removes the old set's files that no waiting file will replace, and
// then its seal. Without an old seal it does nothing, since the files in dir may
// then be new ones.
func (s Set) removeOld(dir string, waiting []string) error {
	if _, err := os.Lstat(filepath.Join(dir, s.Seal)); err != nil {
		return nil
	}
	replaced := func(name string) bool { return slices.Contains(waiting, name) }
	leftOver := slices.DeleteFunc(slices.Clone(s.Others), replaced)
	for _, name := range append(leftOver, s.Seal) {
		err := os.Remove(filepath.Join(dir, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// moveIn moves the waiting files from the incoming folder to dir, the seal last.
func (s Set) moveIn(dir string, waiting []string) error {
	for _, name := range append(slices.Clone(s.Others), s.Seal) {
		if !slices.Contains(waiting, name) {
			continue
		}
		if err := os.Rename(filepath.Join(dir, incoming, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
