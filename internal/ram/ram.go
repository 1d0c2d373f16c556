// Package ram refuses work that cannot fit in the machine's memory.
package ram

import (
	"fmt"

	"github.com/pbnjay/memory"
)

// Check fails if the given number of bytes exceeds the machine's memory, or is
// NaN. The error begins with what, which names the work. If the size of the
// memory is unknown, everything passes.
func Check(what string, bytes float64) error {
	const gigabyte = 1 << 30
	total := float64(memory.TotalMemory())
	if total == 0 || bytes <= total {
		return nil
	}
	return fmt.Errorf("%s would need %.4g GB of memory, and this machine has %.4g GB",
		what, bytes/gigabyte, total/gigabyte)
}
