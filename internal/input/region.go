package input

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/raster"
)

// Within returns the sources, each limited to where region is white. If region is a folder, each source
// takes the image of its own name there. A zero region changes nothing.
func Within(region Source, sources ...Source) []Source {
	if region.IsZero() {
		return sources
	}
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].region = &region
	}
	return sources
}

// readRegion returns the region of a picture.
func readRegion(region Source, picture *imagefile.Header) (*raster.Region, error) {
	if region.IsFolder() {
		path, err := namesake(region.name, Path(picture.Name))
		if err != nil {
			return nil, err
		}
		region = File(path)
	}
	marks, _, err := Marks(region, "region", picture)
	if err != nil {
		return nil, err
	}
	drawn := &raster.Region{Gray: *marks, Drawn: true}
	if drawn.Count() == 0 {
		return nil, fmt.Errorf("%s: the region is empty; it must be white where to look", region.name)
	}
	return drawn, nil
}

// namesake returns the image in dir that has the file's name, or else that name with another ending. It looks first
// in a subfolder that is named like the file's own folder, so that groups may use the same names.
func namesake(dir, file string) (string, error) {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	file = strings.TrimPrefix(file, SamplePrefix)
	for _, folder := range []string{filepath.Join(dir, filepath.Base(filepath.Dir(file))), dir} {
		entries, _ := os.ReadDir(folder)
		var alike []string
		for _, entry := range entries {
			path := filepath.Join(folder, entry.Name())
			switch {
			case entry.IsDir():
			case entry.Name() == filepath.Base(file):
				return path, nil
			case stem(path) == stem(file) && imagefile.IsImage(path):
				alike = append(alike, path)
			}
		}
		if len(alike) > 1 {
			return "", fmt.Errorf("both %s and %s could be its region", alike[0], alike[1])
		}
		if len(alike) == 1 {
			return alike[0], nil
		}
	}
	return "", fmt.Errorf("the folder %s has no region named %s", dir, stem(file))
}

// Marks returns the pixels that a file marks in a picture, as [imagefile.Picture.Marks] finds them. The noun stands for
// that file in errors.
func Marks(marking Source, noun string, picture *imagefile.Header) (marks *image.Gray, soft bool, err error) {
	file, err := marking.Open(imagefile.Options{Channels: imagefile.ColorChannels, Holes: true})
	if err != nil {
		return nil, false, err
	}
	if file.Size != picture.Size {
		return nil, false, fmt.Errorf("%s: the %s is %dx%d, and the image %dx%d", file.Name, noun, file.Size.X,
			file.Size.Y, picture.Size.X, picture.Size.Y)
	}
	if file.Frames > 1 {
		return nil, false, fmt.Errorf("%s: the %s has %d frames, and must be one image, which serves every frame",
			file.Name, noun, file.Frames)
	}
	p, err := file.Read(imagefile.StoredChannels, 0)
	if err != nil {
		return nil, false, err
	}
	marks, soft = p.Marks()
	return marks, soft, nil
}
