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

// Set is a kind of result: files that belong together in a folder, where other
// files may lie too.
//
// A new set is written aside, and one rename commits it. Only then are the old
// files replaced, with the seal removed first and put back last, so a folder
// that has the seal never mixes two sets. If the process dies among those few
// renames, the next Check or Sealed completes them.
type Set struct {
	Seal   string
	Others []string // all that a set may have
	// Witness is one of Others that every set has. Another program may use the
	// seal's name, but hardly both.
	Witness string
}

// Sealed reports whether dir holds a whole set.
func (s Set) Sealed(dir string) bool {
	exists := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if exists(incoming) {
		time.Sleep(200 * time.Millisecond) // its writer may be alive, and about to finish
	}
	return s.finish(dir) == nil && exists(s.Seal) && exists(s.Witness)
}

// Check reports why a set could not be written to dir. Only the files of an
// earlier set may be replaced.
func (s Set) Check(dir string, inputs []string) error {
	if err := probe(dir); err != nil {
		return failure(dir, err)
	}
	sealed := s.Sealed(dir)
	for _, name := range append([]string{s.Seal}, s.Others...) {
		path := filepath.Join(dir, name)
		if err := checkTarget(path, inputs); err != nil {
			return err
		}
		if _, err := os.Lstat(path); err == nil && !sealed {
			return fmt.Errorf("%s: it exists and is not part of an earlier result of this command; remove it or choose another folder", path)
		}
	}
	return nil
}

// Write replaces the set in dir by files, whose contents it makes concurrently.
func (s Set) Write(ctx context.Context, dir string, files map[string]Content) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		// What a killed process left is cleared away, once it cannot be a living one's.
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), partialPrefix) && time.Since(info.ModTime()) > time.Hour {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	partial := filepath.Join(dir, partialPrefix+rand.Text())
	if err := os.MkdirAll(partial, 0o777); err != nil {
		return failure(dir, err)
	}
	defer os.RemoveAll(partial)
	group, writing := errgroup.WithContext(ctx)
	for name, content := range files {
		group.Go(func() error {
			return failure(filepath.Join(dir, name), create(writing, filepath.Join(partial, name), 0o666, content))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := os.Rename(partial, filepath.Join(dir, incoming)); err != nil {
		return failure(dir, err)
	}
	return failure(dir, s.finish(dir))
}

// finish moves a committed set into place. It may be cut off and run again.
func (s Set) finish(dir string) error {
	from := filepath.Join(dir, incoming)
	entries, err := os.ReadDir(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(s.Seal) {
		if _, err := os.Lstat(filepath.Join(dir, s.Seal)); err == nil { // nothing has been moved yet
			for _, name := range append(slices.DeleteFunc(slices.Clone(s.Others), has), s.Seal) {
				if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
					return err
				}
			}
		}
		for _, name := range append(slices.Clone(s.Others), s.Seal) {
			if has(name) {
				if err := os.Rename(filepath.Join(from, name), filepath.Join(dir, name)); err != nil {
					return err
				}
			}
		}
	}
	return errors.Join(err, os.Remove(from))
}
