// Package safefile writes files and folders of files whole or not at all, and
// never over an input. Its errors begin with the path.
package safefile

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// partialPrefix begins the name of anything that is still being written.
const partialPrefix = ".patchdict-partial-"

// Content writes the bytes of a file.
type Content func(w io.Writer) error

// Check reports why path could not be written, without leaving a trace.
func Check(path string, inputs []string) error {
	if err := checkTarget(path, inputs); err != nil {
		return err
	}
	return writeError(path, probe(filepath.Dir(path)))
}

// checkTarget reports why path may not be replaced: it is no file, or it is one of inputs.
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
	return nil
}

// probe makes and removes a file in dir, or in the nearest folder above it that exists.
func probe(dir string) error {
	file, err := os.CreateTemp(dir, partialPrefix)
	if err == nil {
		return errors.Join(file.Close(), os.Remove(file.Name()))
	}
	_, statErr := os.Lstat(dir)
	if parent := filepath.Dir(dir); errors.Is(statErr, fs.ErrNotExist) && parent != dir {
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
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return writeError(path, err)
	}
	partial := filepath.Join(filepath.Dir(path), partialPrefix+rand.Text())
	defer os.Remove(partial)
	if err := create(ctx, partial, mode, content); err != nil {
		return writeError(path, err)
	}
	return writeError(path, os.Rename(partial, path))
}

// create writes a new file through to the disk.
func create(ctx context.Context, path string, mode fs.FileMode, content Content) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(cancellableWriter{ctx: ctx, w: file}, 1<<16)
	err = content(buffered)
	if err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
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
