package main

import (
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// askForHugePages has the next 64 MiB of the heap backed by huge pages, on systems that
// give them only on request. Faulting in small ones is a tenth of the work of learning
// from a photo. Memory that is allocated and never touched takes no room, and keeps the
// advice when it is handed out again.
func askForHugePages() {
	const pieces, pieceBytes = 16, 4 << 20 // A piece that overlaps used memory is cleared, and so touched.
	percent := debug.SetGCPercent(-1)
	for range pieces {
		unix.Madvise(make([]byte, pieceBytes), unix.MADV_HUGEPAGE) // A refusal does no harm.
	}
	runtime.GC()
	debug.SetGCPercent(percent)
}
