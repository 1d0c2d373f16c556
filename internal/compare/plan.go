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
	command func(image string) string
}

type source struct {
	path   string
	stored bool // a result folder, not an image
}

// NewPlan sorts out inputs: images, result folders, and folders of either. The
// images will be learned by job, which command words. It fails if the results
// would not be comparable.
func NewPlan(inputs []string, job result.Job, command func(image string) string) (*Plan, error) {
	p := &Plan{job: job, command: command}
	seen := map[string]bool{}
	for _, input := range inputs {
		sources, err := sourcesIn(input)
		if err != nil {
			p.failed = append(p.failed, err.Error())
		}
		for _, s := range sources {
			if path := filepath.Clean(s.path); !seen[path] {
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

// isResult is true of a result that has lost its summary too, so that it is
// named as damaged and its pictures are not taken for photos.
func isResult(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, result.DictionaryFile))
	return result.Folder.Sealed(dir) || err == nil
}

func sourcesIn(input string) (sources []source, err error) {
	if !imagefile.IsFolder(input) {
		return []source{{input, false}}, nil
	} else if isResult(input) {
		return []source{{input, true}}, nil
	}
	images, err := imagefile.InFolder(input)
	for _, image := range images {
		sources = append(sources, source{image, false})
	}
	entries, _ := os.ReadDir(input)
	for _, entry := range entries {
		if dir := filepath.Join(input, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && imagefile.IsFolder(dir) && isResult(dir) {
			sources = append(sources, source{dir, true})
		}
	}
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: the folder holds no images and no results", input)
	}
	return sources, err
}

// decisive returns the settings that change what ℓ1/ℓ2 measures. The rest, such
// as the seed, the solver and the stride, only move it by chance.
func decisive(shape patches.Shape, s dict.Settings) []string {
	return []string{
		fmt.Sprintf("--patch %d", shape.Side), fmt.Sprintf("--color=%t", shape.Color), fmt.Sprintf("--center=%t", s.Center),
		fmt.Sprintf("--size %d", s.Size), "--method " + s.Method, "--prune " + s.Prune,
	}
}

func (p *Plan) checkSettings() error {
	var first string
	var want []string
	if slices.ContainsFunc(p.sources, func(s source) bool { return !s.stored }) {
		first, want = "the images would be learned", decisive(p.job.Cut.Grid.Shape, p.job.Record)
	}
	for _, s := range p.sources {
		if !s.stored {
			continue
		}
		d, err := result.OpenDictionary(s.path)
		if err != nil {
			continue // Run will name it
		}
		shape, _ := d.Shape()
		have := decisive(shape, d.Settings)
		if want == nil {
			first, want = s.path+" was learned", have
		}
		for i := range have {
			if have[i] != want[i] {
				return fmt.Errorf("%s cannot be compared: it was learned with %s, and %s with %s", s.path, have[i], first, want[i])
			}
		}
	}
	return nil
}
