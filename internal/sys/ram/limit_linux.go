package ram

import (
	"math"
	"syscall"
)

// processLimit returns the bytes that ulimit -d allows, or 0 if there is no limit.
func processLimit() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil || limit.Cur == math.MaxUint64 {
		return 0
	}
	return limit.Cur
}
