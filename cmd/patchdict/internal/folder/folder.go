// Package folder reads and writes the command's folders. It lists the inputs that a folder
// holds, and gives the files of a result, a comparison and the recovery experiment.
package folder

import (
	"github.com/patchdict/patchdict/internal/plot"
	"github.com/patchdict/patchdict/internal/sys/safefile"
)

// Files holds the contents of a folder, by their names.
type Files = map[string]safefile.Content

// Extent says which files a folder gets beside its figures.
type Extent struct {
	// Report asks for the page and the pictures.
	Report bool
	// Vectors lists the kinds in which each plot is then written too.
	Vectors []plot.Vector
}
