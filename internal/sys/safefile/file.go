// Package safefile writes files and folders of files whole or not at all, and
// never over an input. Its errors begin with the path.
package safefile

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Content writes the bytes of a file.
type Content func(w io.Writer) error

// Check reports why path could not be written, without leaving a trace.
func Check(path string, inputs []string) error {
	if isScratch(path) {
		return nil
	}
	if err := checkTarget(path, inputs); err != nil {
		return err
	}
	target, err := resolve(path)
	if err != nil {
		return writeError(path, err)
	}
	return writeError(path, uninterrupted(func() error { return probe(filepath.Dir(target)) }))
}

// checkTarget reports why path may not be replaced: it is no file, it is one of inputs, or it is held open.
func checkTarget(path string, inputs []string) error {
	target, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && !os.IsPathSeparator(path[len(path)-1]) {
		return nil
	}
	if err != nil {
		return writeError(path, err)
	}
	if !target.Mode().IsRegular() {
		return writeError(path, errors.New("it is a folder or a device, not a file"))
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return writeError(path, errors.New("it is an input"))
		}
	}
	// This changes nothing, but Windows refuses it for a file that is open.
	return heldError(path, rename(path, path))
}

// rename is os.Rename, unless a test stands in for a system that refuses it.
var rename = os.Rename

// heldError explains why the file at path could not be moved or replaced. It returns nil for nil.
func heldError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; if another program has the file open, close it and run again", writeError(path, err))
}

// probe makes and removes a file in dir, or in the nearest folder above it that exists.
func probe(dir string) error {
	file, err := os.CreateTemp(dir, partialPrefix)
	if err == nil {
		return errors.Join(file.Close(), os.Remove(file.Name()))
	}
	if parent := filepath.Dir(dir); isMissing(dir) && parent != dir {
		return probe(parent)
	}
	return err
}

// writeError returns err as an error about path, without the temporary name that
// it may carry. It returns nil for nil.
func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	}
	return fmt.Errorf("%s: cannot write: %w", path, err)
}

// Write replaces path in one step, and makes its folder if need be. A link is
// followed, and the new file gets the permissions of the one that it replaces.
func Write(ctx context.Context, path string, content Content) error {
	err := replace(ctx, path, content)
	if _, notMoved := errors.AsType[*os.LinkError](err); notMoved {
		return heldError(path, err)
	}
	return writeError(path, err)
}

func replace(ctx context.Context, path string, content Content) error {
	if isScratch(path) {
		return create(ctx, path, path, content)
	}
	target, err := resolve(path)
	if err != nil {
		return err
	}
	p, err := newPartial(filepath.Dir(target))
	defer p.discard()
	if err != nil {
		return err
	}
	if err := create(ctx, p.path, target, content); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := rename(p.path, target); err != nil {
		return err
	}
	return p.syncFolders()
}

// openLike makes a new file, with the permissions of the file model if that exists.
func openLike(path, model string) (*os.File, error) {
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	changing.Lock()
	defer changing.Unlock()
	info, err := os.Stat(model)
	if err != nil {
		return os.OpenFile(path, flags, 0o666)
	}
	file, err := os.OpenFile(path, flags, info.Mode().Perm())
	if err == nil {
		// This restores what the umask took. It fails only where files have no modes.
		file.Chmod(info.Mode().Perm())
	}
	return file, err
}

// create writes a new file through to the disk, with the permissions of the file model if that exists.
func create(ctx context.Context, path, model string, content Content) error {
	file, err := openLike(path, model)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(cancellableWriter{ctx: ctx, w: file}, 1<<16)
	err = content(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if err == nil && !isScratch(path) {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// cancellableWriter passes writes on to w until ctx is done.
type cancellableWriter struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellableWriter) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
