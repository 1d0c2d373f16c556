//go:build !linux

package ram

// processLimit returns 0, since only Linux counts a Go heap against ulimit.
func processLimit() uint64 { return 0 }
