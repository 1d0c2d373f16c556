package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/imagefile"
	"github.com/patchdict/patchdict/internal/result"
	"github.com/patchdict/patchdict/patches"
)

// Plan lists what is to be compared.
type Plan struct {
	sources []source
	failed  []string
	job     result.Job
	flags   Flags
}

// Flags tells how the user asked for the job.
type Flags struct {
	Given   func(flag string) bool
	Command func(image string) string // that learns one image by itself
}

type source struct {
	path   string
	stored bool // a result folder, not an image
}

// NewPlan sorts out inputs: images, result folders, and folders of either. The
// images will be learned by job. It fails if the results
// would not be comparable.
func NewPlan(inputs []string, job result.Job, flags Flags) (*Plan, error) {
	p := &Plan{job: job, flags: flags}
	seen := map[string]bool{}
	for _, input := range inputs {
		sources, err := sourcesIn(input)
		if err != nil {
			p.failed = append(p.failed, err.Error())
		}
		for _, s := range sources {
			if path, _ := filepath.Abs(s.path); !seen[path] {
				seen[path], p.sources = true, append(p.sources, s)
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

func sourcesIn(input string) (sources []source, err error) {
	if !imagefile.IsFolder(input) {
		return []source{{input, false}}, nil
	} else if result.InFolder(input) {
		return []source{{input, true}}, nil
	}
	images, err := imagefile.InFolder(input)
	for _, image := range images {
		sources = append(sources, source{image, false})
	}
	entries, _ := os.ReadDir(input)
	for _, entry := range entries {
		if dir := filepath.Join(input, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && imagefile.IsFolder(dir) && result.InFolder(dir) {
			sources = append(sources, source{dir, true})
		}
	}
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: the folder holds no images and no results", input)
	}
	return sources, err
}

// setting is a flag and its value.
type setting struct{ flag, value string }

func (s setting) String() string { return "--" + s.flag + "=" + s.value }

// decisive returns the settings that change what ℓ1/ℓ2 measures, or how far it
// overfits. The rest, such as the seed and the solver, only move it by chance.
func decisive(shape patches.Shape, s dict.Settings) []setting {
	return []setting{
		{"patch", fmt.Sprint(shape.Side)}, {"color", fmt.Sprint(shape.Color)}, {"center", fmt.Sprint(s.Center)},
		{"size", fmt.Sprint(s.Size)}, {"max-patches", fmt.Sprint(s.MaxPatches)}, {"method", s.Method}, {"prune", s.Prune},
	}
}

// checkSettings holds each result against the first, and against the job: in
// everything if there are images to learn, else in the flags that were given.
func (p *Plan) checkSettings() error {
	learns := slices.ContainsFunc(p.sources, func(s source) bool { return !s.stored })
	asked := decisive(p.job.Cut.Grid.Shape, p.job.Record)
	var first string
	var firstHas []setting
	for _, s := range p.sources {
		if !s.stored {
			continue
		}
		d, err := result.OpenDictionary(s.path)
		if err != nil {
			continue // Run will name it
		}
		shape, _ := d.Shape()
		has := decisive(shape, d.Settings)
		if firstHas == nil {
			first, firstHas = s.path, has
		}
		for i := range has {
			if has[i] != asked[i] && (learns || p.flags.Given(has[i].flag)) {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and this run has %v", s.path, has[i], asked[i])
			} else if has[i] != firstHas[i] {
				return fmt.Errorf("%s cannot be compared: it was learned with %v, and %s with %v", s.path, has[i], first, firstHas[i])
			}
		}
	}
	return nil
}
