package safefile

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

// incoming is the subfolder that holds a complete new set of files while they
// are being moved into place.
const incoming = ".patchdict-incoming"

// finishingTime is how long a living writer is given to move its files into
// place, where folders cannot be locked, as on Windows. Without it, a reader would
// take that writer for dead, move its files for it, and make it fail.
const finishingTime = 200 * time.Millisecond

var errInUse = errors.New("the folder is in use by another run")

// Set is a kind of result: files that belong together in a folder, where other
// files may lie too. A hidden list tells them apart.
//
// A new set is written aside. The old files are moved out, and come back if one of
// them cannot be moved. Then one rename commits the new set, and its files move in.
// The seal leaves first and comes last, so a folder that has it never mixes two
// sets. If the process dies among those few renames, the next Check or Sealed
// undoes them, or after the commit completes them. Processes take turns at this,
// where folders can be locked. A file of the set that has become a link is replaced, and its target is left alone.
type Set struct {
	// Seal is the name of the file whose presence shows that the set is whole.
	Seal string
	// Others holds the names of all other files that a set may have.
	Others []string
	// Witness is one of Others that every set has. Another program may use the
	// seal's name, but hardly both.
	Witness string
	// Optional holds those of Others that not every run writes.
	Optional []string
	// Implied returns those of Others that the whole set in dir has even if it was
	// written without a list. It may be nil, and need not name the witness.
	Implied func(dir string) []string
}

// names returns the names of all files that a set may have, the seal last.
func (s Set) names() []string { return append(slices.Clone(s.Others), s.Seal) }

// Sealed reports whether dir holds a whole set. It first settles a replacement
// that was cut off.
func (s Set) Sealed(dir string) bool {
	unlock, err := s.takeTurn(dir)
	if err == nil {
		defer unlock()
	}
	return s.whole(dir)
}

func (s Set) whole(dir string) bool {
	_, sealErr := os.Stat(filepath.Join(dir, s.Seal))
	_, witnessErr := os.Stat(filepath.Join(dir, s.Witness))
	return sealErr == nil && witnessErr == nil
}

// takeTurn waits until no other process changes dir, and settles a replacement that was cut off.
func (s Set) takeTurn(dir string) (unlock func(), err error) {
	unlock, held, err := lock(dir)
	if err != nil {
		return nil, err
	}
	if !isFolder(filepath.Join(dir, incoming)) && !isFolder(s.outgoing(dir)) {
		return unlock, nil
	}
	if !held {
		time.Sleep(finishingTime)
	}
	if err := s.settle(dir); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Check reports why a set could not be written to dir. Only the files of an
// earlier set may be replaced. planned names the optional files that will be written.
func (s Set) Check(dir string, inputs []string, planned ...string) error {
	if isScratch(dir) {
		return nil
	}
	target, err := resolve(dir)
	if err == nil {
		err = uninterrupted(func() error { return probe(target) })
	}
	if err != nil {
		return writeError(dir, err)
	}
	unlock, err := s.takeTurn(target)
	if err != nil {
		return writeError(dir, err)
	}
	defer unlock()
	leftOut := func(name string) bool { return slices.Contains(s.Optional, name) && !slices.Contains(planned, name) }
	return s.checkNames(target, slices.DeleteFunc(s.names(), leftOut), inputs)
}

// checkNames reports why the set in dir may not give way to files of the given names.
func (s Set) checkNames(dir string, names, inputs []string) error {
	old := s.written(dir)
	for _, name := range slices.Concat(names, old) {
		if err := checkTarget(filepath.Join(dir, name), inputs); err != nil {
			return err
		}
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if !isMissing(path) && !slices.Contains(old, name) {
			return fmt.Errorf("%s: it exists and is not part of an earlier result of this command; "+
				"remove it or choose another folder", path)
		}
	}
	return nil
}

// Write replaces the set in dir by files, whose contents it makes concurrently.
func (s Set) Write(ctx context.Context, dir string, files map[string]Content) error {
	if isScratch(dir) {
		if err := os.Mkdir(dir, 0o777); err != nil {
			return writeError(dir, err)
		}
		return s.writeAside(ctx, dir, dir, files)
	}
	target, err := resolve(dir)
	if err != nil {
		return writeError(dir, err)
	}
	p, err := newPartial(target)
	defer p.discard()
	if err == nil {
		err = uninterrupted(func() error { return os.Mkdir(p.path, 0o777) })
	}
	if err != nil {
		return writeError(dir, err)
	}
	if err := s.writeAside(ctx, dir, p.path, files); err != nil {
		return err
	}
	unlock, err := s.takeTurn(target)
	if err != nil {
		return writeError(dir, err)
	}
	defer unlock()
	if err := s.checkNames(target, slices.Sorted(maps.Keys(files)), nil); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	moving.RLock()
	defer moving.RUnlock()
	if err := s.swap(target, p.path); err != nil {
		return err
	}
	return writeError(dir, p.syncFolders())
}

// writeAside writes the files that are meant for dir, and their list, to the folder aside.
func (s Set) writeAside(ctx context.Context, dir, aside string, files map[string]Content) error {
	write := func(ctx context.Context, name string, content Content) error {
		path := filepath.Join(dir, name)
		return writeError(path, create(ctx, filepath.Join(aside, name), path, content))
	}
	names := slices.Sorted(maps.Keys(files))
	sums := make([]uint32, len(names))
	group, writing := errgroup.WithContext(ctx)
	for i, name := range names {
		group.Go(func() error {
			hash := crc32.NewIEEE()
			err := write(writing, name, func(w io.Writer) error { return files[name](io.MultiWriter(w, hash)) })
			sums[i] = hash.Sum32()
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if isScratch(dir) {
		return nil
	}
	listed := list{}
	for i, name := range names {
		listed[name] = sums[i]
	}
	if err := write(ctx, s.listFile(), listed.write); err != nil {
		return err
	}
	return writeError(dir, syncFolder(aside))
}
