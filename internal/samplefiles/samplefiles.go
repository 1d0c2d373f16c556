// Package samplefiles holds the sample pictures. Package samples publishes them
// with their credits, and the tests of the packages below it read them here.
package samplefiles

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

// Files holds NAME.png for each photo.
//
//go:embed *.png
var Files embed.FS

// PNG returns the file of the named photo, or of "page".
func PNG(name string) ([]byte, error) {
	if name == "page" {
		return drawPage()
	}
	content, err := Files.ReadFile(name + ".png")
	if err != nil {
		files, _ := fs.Glob(Files, "*")
		names := strings.ReplaceAll(strings.Join(files, ", "), ".png", "")
		return nil, fmt.Errorf("there is no photo %q, only %s, page", name, names)
	}
	return content, nil
}
