package ram

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// processLimit returns the bytes of data that ulimit -d and ulimit -v allow, or 0 if neither is set.
func processLimit() uint64 {
	limit := softLimit(syscall.RLIMIT_DATA)
	if addresses := softLimit(syscall.RLIMIT_AS); addresses != math.MaxUint64 {
		limit = min(limit, addresses-min(reserved(), addresses-1))
	}
	if limit == math.MaxUint64 {
		return 0
	}
	return limit
}

// softLimit returns the largest number if the resource has no limit.
func softLimit(resource int) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}

// reserved returns the bytes of address space that hold no data. Go reserves more
// than a gigabyte when it starts, and ulimit -v counts that.
func reserved() uint64 {
	text, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return 0
	}
	var size, data, other uint64
	if _, err := fmt.Sscan(string(text), &size, &other, &other, &other, &other, &data); err != nil {
		return 0
	}
	const later = 128 << 20 // The heap grows in steps of 64 MB, and new threads reserve space too.
	return (size-data)*uint64(os.Getpagesize()) + later
}
