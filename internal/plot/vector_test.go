package plot

import (
	"encoding/xml"
	"image"
	"image/color"
	"strings"
	"testing"

	"github.com/disintegration/imaging"
)

// written returns a file with the text, and eight photos of one size.
func written(t *testing.T, kind Vector, text string) string {
	drawing := Drawing{Width: 2, Height: 1, DPI: 50, Paint: func(s Sheet) {
		s.FillText(TextStyle(9), s.Center(), text)
		for i := range 8 {
			s.Paste(imaging.New(6, 6, color.Gray{Y: uint8(i)}), image.Pt(10+10*i, 10), false)
		}
	}}
	var file strings.Builder
	if err := drawing.WriteVector(&file, kind); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSVGIsXMLWhateverTheNameAndLabelsItsPictures(t *testing.T) {
	var svg struct {
		Text   string `xml:"g>text"`
		Photos []struct {
			Link string `xml:"href,attr"`
		} `xml:"g>image"`
	}
	if err := xml.Unmarshal([]byte(written(t, SVG, "\ufffe\uffff\x01\xff写\"data:image/jpg;")), &svg); err != nil {
		t.Fatal(err)
	}
	if svg.Text != "\ufffd\ufffd\ufffd\ufffd写\"data:image/jpg;" {
		t.Errorf("the text is %q", svg.Text)
	}
	if link := svg.Photos[0].Link; !strings.HasPrefix(link, "data:image/png;base64,iVBOR") { // A PNG begins so.
		t.Errorf("the photo is %.40s", link)
	}
}

func TestPDFHasTheSameBytesEachTime(t *testing.T) {
	first := written(t, PDF, "a")
	if strings.Contains(first, "Date") {
		t.Error("it carries the time")
	}
	for range 4 {
		if written(t, PDF, "a") != first {
			t.Fatal("the bytes differ")
		}
	}
}
