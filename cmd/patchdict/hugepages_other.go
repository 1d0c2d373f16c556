//go:build !linux

package main

// askForHugePages does nothing, since only Linux takes such a request.
func askForHugePages() {}
