//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// lock waits for its turn at dir. It reports whether it holds a lock, which not
// every file system offers. The system releases the lock of a process that dies.
func lock(dir string) (unlock func(), held bool, err error) {
	const (
		patience = 10 * time.Second
		pause    = 2 * time.Millisecond
	)
	folder, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return func() {}, false, nil
	}
	for start := time.Now(); time.Since(start) < patience; time.Sleep(pause) {
		err := unix.Flock(int(folder.Fd()), unix.LOCK_EX|unix.LOCK_NB)
		if !errors.Is(err, unix.EWOULDBLOCK) {
			return func() { folder.Close() }, err == nil, nil
		}
	}
	folder.Close()
	return nil, false, errInUse
}

// syncFolder writes the names in dir through to the disk, where the file system can.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}
