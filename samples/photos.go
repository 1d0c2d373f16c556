// Package samples provides data to learn from: five 512×512 photos, a page of text, and
// planted problems Y = AX whose dictionary A is known.
package samples

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/patchdict/patchdict/internal/samplefiles"
)

// Photo describes an embedded photo. The files, but for the page, are those of scikit-image.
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
		{"page", "a page of text, grey", "Drawn by patchdict in Liberation Sans, under the SIL Open Font License."},
	}
}

// PNG returns the file of the named photo.
func PNG(name string) ([]byte, error) {
	file, err := samplefiles.PNG(name)
	if err != nil {
		return nil, fmt.Errorf("samples: %w", err)
	}
	return file, nil
}

// Image returns the named photo.
func Image(name string) (image.Image, error) {
	file, err := PNG(name)
	if err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(file))
}
