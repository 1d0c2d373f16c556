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
	return failure(path, probe(filepath.Dir(path)))
}

func checkTarget(path string, inputs []string) error {
	target, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) && !os.IsPathSeparator(path[len(path)-1]) {
		return nil
	} else if err != nil {
		return failure(path, err)
	} else if !target.Mode().IsRegular() {
		return failure(path, errors.New("it is a folder or a device, not a file"))
	}
	for _, input := range inputs {
		if info, err := os.Stat(input); err == nil && os.SameFile(info, target) {
			return failure(path, errors.New("it is an input"))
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
	if _, missing := os.Lstat(dir); errors.Is(missing, fs.ErrNotExist) && filepath.Dir(dir) != dir {
		return probe(filepath.Dir(dir))
	}
	return err
}

// failure words err, without the temporary name that it may carry.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	} else if onLink, ok := errors.AsType[*os.LinkError](err); ok {
		err = onLink.Err
	}
	return fmt.Errorf("%s: cannot write: %w", path, err)
}

// Write replaces path in one step, and makes its folder if need be. A link is
// followed, and a file that is replaced hands on its permissions.
func Write(ctx context.Context, path string, content Content) error {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = info.Mode().Perm()
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return failure(path, err)
	}
	partial := filepath.Join(filepath.Dir(path), partialPrefix+rand.Text())
	defer os.Remove(partial)
	if err := create(ctx, partial, mode, content); err != nil {
		return failure(path, err)
	}
	return failure(path, os.Rename(partial, path))
}

// create writes a new file through to the disk.
func create(ctx context.Context, path string, mode fs.FileMode, content Content) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(cancellable{ctx, file}, 1<<16)
	if err = content(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	return errors.Join(err, file.Close())
}

type cancellable struct {
	ctx context.Context
	w   io.Writer
}

func (c cancellable) Write(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.w.Write(p)
}
