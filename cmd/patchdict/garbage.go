package main

import (
	"runtime"
	"runtime/debug"
)

// garbagePercent is the garbage that may gather, beside the memory in use. The heap is
// mostly large arrays without pointers. Collecting them costs little, and at the default
// a photo's garbage would double the peak.
const garbagePercent = 25

// reuseMemory collects what learning has left, and lets the work that follows fill half
// of that memory again. Its small heap would otherwise be collected every few milliseconds.
// The memory in use must not grow much after it.
func reuseMemory() {
	const leastHeap = 4 << 20 // The collector takes a smaller heap for one of this size.
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	runtime.GC()
	runtime.ReadMemStats(&after)
	room := (before.HeapSys - before.HeapReleased) / 2
	debug.SetGCPercent(max(garbagePercent, int(100*room/max(after.HeapAlloc, leastHeap))-100))
}
