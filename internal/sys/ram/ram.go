// Package ram refuses work that cannot fit in the memory of the machine, or of its container.
package ram

import (
	"fmt"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"
)

// containerLimit returns the lower limit of the process and its control group, or 0
// if neither has one.
var containerLimit = sync.OnceValue(func() uint64 {
	group, err := memlimit.FromCgroup()
	if own := processLimit(); err != nil || own > 0 && own < group {
		return own
	}
	return group
})

// Check fails if the given number of bytes exceeds the machine's memory or a
// container's limit, or is NaN. The error begins with what, which names the work.
// If the size of the memory is unknown, everything passes.
func Check(what string, bytes float64) error {
	return check(what, bytes, memory.TotalMemory(), containerLimit())
}

// check is Check for given sizes in bytes, of which 0 means unknown.
func check(what string, bytes float64, machine, container uint64) error {
	const gigabyte = 1 << 30
	total, holder := float64(machine), "this machine has"
	if container > 0 && (machine == 0 || container < machine) {
		total, holder = float64(container), "this container or job is limited to"
	}
	if total == 0 || bytes <= total {
		return nil
	}
	return fmt.Errorf("%s would need %.4g GB of memory, and %s %.4g GB", what, bytes/gigabyte, holder, total/gigabyte)
}
