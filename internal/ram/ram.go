// Package ram refuses work that cannot fit in the machine's memory.
package ram

import (
	"fmt"

	"github.com/pbnjay/memory"
)

// Check fails if what, which takes the given number of bytes, cannot fit.
func Check(what string, bytes float64) error {
	const giga = 1 << 30
	if total := float64(memory.TotalMemory()); total > 0 && !(bytes <= total) {
		return fmt.Errorf("%s would need %.4g GB of memory, and this machine has %.4g GB", what, bytes/giga, total/giga)
	}
	return nil
}
