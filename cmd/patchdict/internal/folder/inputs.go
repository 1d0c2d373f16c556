package folder

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/input"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/jobs/stored"
)

// Expand replaces each folder among inputs by its images.
func Expand(inputs []string) (paths []string, err error) {
	for _, path := range inputs {
		if !input.IsFolder(path) {
			paths = append(paths, path)
			continue
		}
		photos, err := photosIn(path)
		switch {
		case err != nil:
			return nil, err
		case len(photos) == 0 && stored.InFolder(path):
			return nil, fmt.Errorf("%s: the folder is a result, and its pictures are not photos", path)
		case len(photos) == 0 && Comparison.Sealed(path):
			return nil, fmt.Errorf("%s: the folder holds a comparison, and no photos", path)
		case len(photos) == 0:
			return nil, fmt.Errorf("%s: the folder holds no images%s", path, adviceOnSubfolders(path))
		}
		paths = append(paths, photos...)
	}
	return paths, nil
}

// adviceOnSubfolders ends the message about a folder without images, if it has folders.
func adviceOnSubfolders(dir string) string {
	nested := subfolders(dir)
	if len(nested) == 0 {
		return ""
	}
	return fmt.Sprintf(", but %s: %s; name those, as %s does, or rank them with compare --groups",
		warning.Count(len(nested), "folder"), warning.SomeOf(nested), filepath.Join(dir, "*"))
}

// photosIn returns the images in dir, without the pictures of a result or a comparison that was written there.
func photosIn(dir string) ([]string, error) {
	images, err := imagefile.InFolder(dir)
	drawn := slices.Concat(Comparison.Written(dir), stored.OwnFiles(dir))
	return slices.DeleteFunc(images, func(path string) bool { return slices.Contains(drawn, filepath.Base(path)) }), err
}

// Listing holds what is to be compared.
type Listing struct {
	// Paths names the images and the result folders, each once.
	Paths []string
	// Groups names the group of each, if there are groups.
	Groups []string
	// Failed has a message for each input that gave no path.
	Failed []string
	// Warnings say what was passed over.
	Warnings []warning.Warning

	// seen holds the absolute paths.
	seen map[string]bool
}

// List sorts out inputs: images, result folders, and folders of either. With inGroups each
// folder is a group, or each subfolder of a single input. Otherwise named may give the group of each input.
func List(inputs []string, inGroups bool, named []string) (*Listing, error) {
	l := &Listing{seen: map[string]bool{}}
	if inGroups {
		return l, l.addGroups(inputs)
	}
	for i, path := range inputs {
		if absolute, _ := filepath.Abs(path); named != nil && l.seen[absolute] {
			l.Warnings = append(l.Warnings, warning.New(warning.LeftOut,
				"%s is given more than once, and counts only in its first group", path))
		}
		l.add(path)
		for i < len(named) && len(l.Groups) < len(l.Paths) {
			l.Groups = append(l.Groups, named[i])
		}
	}
	return l, nil
}

func (l *Listing) addGroups(inputs []string) error {
	groups, err := groupFolders(inputs)
	if err != nil {
		return err
	}
	for _, group := range groups {
		l.add(group.path)
		for len(l.Groups) < len(l.Paths) {
			l.Groups = append(l.Groups, group.name)
		}
		if nested := slices.DeleteFunc(subfolders(group.path), holdsAResult); len(nested) > 0 {
			l.Warnings = append(l.Warnings, warning.New(warning.LeftOut,
				"the images of a group lie directly in its folder, so %s was left out", warning.SomeOf(nested)))
		}
	}
	if len(inputs) == 1 {
		if loose, _ := comparableIn(inputs[0]); len(loose) > 0 {
			l.Warnings = append(l.Warnings, warning.New(warning.LeftOut,
				"%s has %s outside its subfolders, in no group and so left out",
				inputs[0], warning.Count(len(loose), "image")))
		}
	}
	return nil
}

func (l *Listing) add(input string) {
	paths, err := comparableIn(input)
	if err != nil {
		l.Failed = append(l.Failed, err.Error())
	}
	for _, path := range paths {
		if absolute, _ := filepath.Abs(path); !l.seen[absolute] {
			l.seen[absolute] = true
			l.Paths = append(l.Paths, path)
		}
	}
}

// comparableIn returns the images and the result folders that one input stands for.
// A result among photos counts only if it was learned from none of them.
func comparableIn(path string) ([]string, error) {
	if !input.IsFolder(path) || isOnlyAResult(path) {
		return []string{path}, nil
	}
	paths, err := photosIn(path)
	if stored.Folder.Sealed(path) && !learnedFromAny(path, paths) {
		paths = append(paths, path)
	}
	for _, dir := range subfolders(path) {
		if holdsAResult(dir) {
			paths = append(paths, dir)
		}
	}
	if err == nil && len(paths) == 0 {
		err = fmt.Errorf("%s: the folder holds no images and no results%s", path, adviceOnSubfolders(path))
	}
	return paths, err
}

// holdsAResult counts a summary without its dictionary too, unless it lies among photos.
func holdsAResult(dir string) bool {
	if !stored.HasSummaryAlone(dir) {
		return stored.InFolder(dir)
	}
	photos, _ := photosIn(dir)
	return len(photos) == 0
}

// isOnlyAResult reports whether dir holds a result, and no photo but one that it was learned from.
func isOnlyAResult(dir string) bool {
	if !holdsAResult(dir) {
		return false
	}
	photos, _ := photosIn(dir)
	return len(photos) == 0 || len(photos) == 1 && learnedFromAny(dir, photos)
}

// learnedFromAny reports whether the result in dir has seen one of the photos.
func learnedFromAny(dir string, photos []string) bool {
	seen := stored.Glance(dir).Fingerprints
	return slices.ContainsFunc(photos, func(path string) bool {
		return slices.Contains(seen, input.File(path).Fingerprint())
	})
}

// groupFolder is a folder whose images make a group.
type groupFolder struct{ name, path string }

// groupFolders returns the inputs as groups, or the subfolders of a single input.
func groupFolders(inputs []string) ([]groupFolder, error) {
	isGroup := func(path string) bool { return input.IsFolder(path) && !isOnlyAResult(path) }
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
	for i, name := range input.ShortestEnds(absolute) {
		folders[i] = groupFolder{name: name, path: paths[i]}
	}
	return folders, nil
}

// holdsOnlyAComparison reports whether dir has an earlier comparison, and nothing to compare.
func holdsOnlyAComparison(dir string) bool {
	if !Comparison.Sealed(dir) {
		return false
	}
	paths, _ := comparableIn(dir)
	return len(paths) == 0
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
