package compare

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/job"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/wording"
	"github.com/patchdict/patchdict/internal/imagefile"
)

// Plan lists what is to be compared.
type Plan struct {
	request Request
	sources []source
	// failed holds a message for each input that gave no source.
	failed []string
	groups []groupFolder
	// warnings say what was passed over.
	warnings []string
}

// Request says how the images of a comparison are learned.
type Request struct {
	Job job.Job
	// Command returns the command that learns one image by itself.
	Command func(image string) string
	// Begin, if not nil, is told each image before it is learned.
	Begin func(image string)
	// By is the score to rank by.
	By Score
	// OrderFiles puts compare.csv and compare.json in that order too.
	OrderFiles bool
	// Groups makes each folder a group.
	Groups bool
}

type source struct {
	path string
	// stored is true for a result folder, and false for an image.
	stored bool
	group  *string
}

// NewPlan sorts out inputs: images, result folders, and folders of either. It
// fails if the results would not be comparable.
func NewPlan(inputs []string, request Request) (*Plan, error) {
	p := &Plan{request: request}
	if request.Job.Uploads != nil { // Then every input is an image, and no name is a path.
		for _, name := range inputs {
			p.sources = append(p.sources, source{path: name})
		}
		return p, nil
	}
	seen := map[string]bool{}
	add := func(name string, group *string) {
		sources, err := sourcesIn(name)
		if err != nil {
			p.failed = append(p.failed, err.Error())
		}
		for _, s := range sources {
			if path, _ := filepath.Abs(s.path); !seen[path] {
				seen[path] = true
				s.group = group
				p.sources = append(p.sources, s)
			}
		}
	}
	if !request.Groups {
		for _, name := range inputs {
			add(name, nil)
		}
		return p, p.checkSettings()
	}

	var err error
	p.groups, err = groupFolders(inputs)
	if err != nil {
		return nil, err
	}
	for _, group := range p.groups {
		add(group.path, &group.name)
		if nested := slices.DeleteFunc(subfolders(group.path), result.InFolder); len(nested) > 0 {
			p.warnings = append(p.warnings,
				"the images of a group lie directly in its folder, so "+someOf(nested)+" was left out")
		}
	}
	if len(inputs) == 1 {
		if loose, _ := sourcesIn(inputs[0]); len(loose) > 0 {
			p.warnings = append(p.warnings, fmt.Sprintf("%s has %s outside its subfolders, in no group and so left out",
				inputs[0], wording.Count(len(loose), "image")))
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
	drawn := Folder.Written(name) // An earlier comparison's pictures are no photos.
	for _, image := range images {
		if !slices.Contains(drawn, filepath.Base(image)) {
			sources = append(sources, source{path: image})
		}
	}
	for _, dir := range subfolders(name) {
		if result.InFolder(dir) {
			sources = append(sources, source{path: dir, stored: true})
		}
	}
	if err == nil && len(sources) == 0 {
		err = fmt.Errorf("%s: the folder holds no images and no results", name)
	}
	return sources, err
}

// subfolders returns the folders in dir that are not hidden.
func subfolders(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !strings.HasPrefix(entry.Name(), ".") && input.IsFolder(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
