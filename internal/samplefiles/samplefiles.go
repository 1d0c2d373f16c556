// Package samplefiles embeds the sample photos. Package samples publishes them
// with their credits, and the tests of the packages below it read them here.
package samplefiles

import "embed"

// Files holds NAME.png for each photo.
//
//go:embed *.png
var Files embed.FS
