package compare

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/patchdict/patchdict/cmd/patchdict/internal/input"
	"github.com/patchdict/patchdict/cmd/patchdict/internal/result"
	"github.com/patchdict/patchdict/internal/random"
)

// Group sums up the images of one folder, by the comparison's score.
type Group struct {
	Name string `json:"name"`
	// Images counts those of its images that have the score.
	Images int `json:"images"`
	// Median is nil if there are none.
	Median *float64 `json:"median"`
	// Low and High bound the median's 95% bootstrap interval.
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`

	// scores holds the images' scores, in ascending order.
	scores []float64
	// jpegShare is the share of the images that have been JPEGs.
	jpegShare float64
	// pixels is the median size of the images, before any scaling, or 0 if that is unknown.
	pixels float64
}

// groupFolder is a folder whose images make a group.
type groupFolder struct{ name, path string }

// groupFolders returns the inputs as groups, or the subfolders of a single input.
func groupFolders(inputs []string) ([]groupFolder, error) {
	isGroup := func(path string) bool { return input.IsFolder(path) && !result.InFolder(path) }
	if i := slices.IndexFunc(inputs, func(path string) bool { return !isGroup(path) }); i >= 0 {
		return nil, fmt.Errorf("%s: with --groups each input is a folder of images or of results", inputs[i])
	}
	paths := inputs
	if len(inputs) == 1 {
		paths = slices.DeleteFunc(subfolders(inputs[0]),
			func(path string) bool { return !isGroup(path) || holdsOnlyAComparison(path) })
	}
	if len(paths) < 2 {
		return nil, fmt.Errorf("%s: --groups needs two folders, or one with two subfolders", inputs[0])
	}
	absolute := make([]string, len(paths))
	for i, path := range paths {
		absolute[i], _ = filepath.Abs(path)
		if slices.Contains(absolute[:i], absolute[i]) {
			return nil, fmt.Errorf("%s: the folder is given twice, and cannot be two groups", path)
		}
	}
	folders := make([]groupFolder, len(paths))
	for i, name := range shortestEnds(absolute) {
		folders[i] = groupFolder{name: name, path: paths[i]}
	}
	return folders, nil
}

// holdsOnlyAComparison reports whether dir has an earlier comparison, and nothing to compare.
func holdsOnlyAComparison(dir string) bool {
	if !Folder.Sealed(dir) {
		return false
	}
	sources, _ := sourcesIn(dir)
	return len(sources) == 0
}

// summarizeGroups sets c.Groups and c.GroupsP. A group without images is left out.
func (c *Comparison) summarizeGroups(folders []groupFolder, seed uint64) {
	var samples [][]float64
	for _, folder := range folders {
		g := Group{Name: folder.name}
		var pixels []float64
		images, jpegs := 0, 0
		for i := range c.Images {
			e := &c.Images[i]
			if *e.Group != g.Name {
				continue
			}
			images++
			if e.Pixels != nil {
				pixels = append(pixels, float64(*e.Pixels))
			}
			if e.wasJPEG() {
				jpegs++
			}
			if score := c.By.Of(e); score != nil {
				g.scores = append(g.scores, *score)
			}
		}
		if images == 0 {
			continue
		}
		g.jpegShare = float64(jpegs) / float64(images)
		if len(pixels) > 0 {
			g.pixels = median(pixels)
		}
		g.Images = len(g.scores)
		if g.Images > 0 {
			g.Median = new(median(g.scores))
			low, high := medianInterval(g.scores, random.New(seed, random.Bootstrap))
			g.Low, g.High = &low, &high
			samples = append(samples, g.scores)
		}
		c.Groups = append(c.Groups, g)
	}
	c.GroupsP = kruskalWallis(samples)
}
