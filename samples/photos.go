// Package samples provides data to learn from: five 512×512 photos, and planted
// problems Y = AX whose dictionary A is known.
package samples

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/samplefiles"
)

// Photo describes an embedded photo. The files are those of scikit-image.
type Photo struct {
	Name    string `json:"name"`
	Subject string `json:"subject"`
	Credit  string `json:"credit"`
}

// Photos lists the embedded photos.
func Photos() []Photo {
	return []Photo{
		{"camera", "a man with a camera, grey", "No copyright restrictions. CC0 by the photographer (Lav Varshney)."},
		{"astronaut", "Eileen Collins, colour",
			"NASA Great Images database. No known copyright restrictions, released into the public domain."},
		{"brick", "a brick wall, grey", "CC0Textures (Bricks25), licensed under the Creative Commons CC0 License."},
		{"grass", "grass, grey",
			"DeviantArt (linolafett, Grass 01), licensed under the Creative Commons CC0 License."},
		{"gravel", "gravel, grey", "CC0Textures (Gravel04), licensed under the Creative Commons CC0 License."},
	}
}

// PNG returns the file of the named photo.
func PNG(name string) ([]byte, error) {
	var names []string
	for _, photo := range Photos() {
		names = append(names, photo.Name)
	}
	if !slices.Contains(names, name) {
		return nil, fmt.Errorf("samples: there is no photo %q, only %s", name, strings.Join(names, ", "))
	}
	return samplefiles.Files.ReadFile(name + ".png")
}

// Image returns the named photo.
func Image(name string) (image.Image, error) {
	file, err := PNG(name)
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(file))
}
