//go:build !unix

package safefile

// lock reports that it holds no lock, since only Unix locks folders.
func lock(string) (unlock func(), held bool, err error) { return func() {}, false, nil }

// syncFolder does nothing, since only Unix syncs folders.
func syncFolder(string) error { return nil }
