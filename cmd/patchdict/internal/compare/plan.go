package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/imagefile"
)

// Plan lists what is to be compared.
type Plan struct {
	request Request
	sources []source
	// failed holds a message for each input that gave no source.
	failed []string
}

// Request says how the images of a comparison are learned.
type Request struct {
	Job job.Job
	// Stated tells which of the job's settings the user gave.
	Stated job.Stated
	// Command returns the command that learns one image by itself.
	Command func(image string) string
}

type source struct {
	path string
	// stored is true for a result folder, and false for an image.
	stored bool
}

// NewPlan sorts out inputs: images, result folders, and folders of either. It
// fails if the results would not be comparable.
func NewPlan(inputs []string, request Request) (*Plan, error) {
	p := &Plan{request: request}
	seen := map[string]bool{}
	for _, name := range inputs {
		sources, err := sourcesIn(name)
		if err != nil {
			p.failed = append(p.failed, err.Error())
		}
		for _, s := range sources {
			if path, _ := filepath.Abs(s.path); !seen[path] {
				seen[path] = true
				p.sources = append(p.sources, s)
			}
		}
	}
	return p, p.checkSettings()
}

// Paths returns the images and result folders.
func (p *Plan) Paths() (paths []string) {
	for _, s := range p.sources {
		paths = append(paths, s.path)
	}
	return paths
}

func sourcesIn(name string) (sources []source, err error) {
	if !input.IsFolder(name) {
		return []source{{path: name}}, nil
	}
	if result.InFolder(name) {
		return []source{{path: name, stored: true}}, nil
	}
	images, err := imagefile.InFolder(name)
	for _, image := range images {
		sources = append(sources, source{path: image})
	}
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		dir := filepath.Join(name, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && input.IsFolder(dir) && result.InFolder(dir) {
			sources = append(sources, source{path: dir, stored: true})
		}
	}
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: the folder holds no images and no results", name)
	}
	return sources, err
}
