// Package undecoded tells a valid image file that Go's decoders refuse from a
// damaged one. It reads the structure of a file, and decodes no pixels. It also
// steers around two places where a decoder would misread a valid file.
//
// A format is "JPEG", "PNG", "BMP", "WebP" or "GIF". Nothing is found in any other.
package undecoded

import "io"

// Why names a valid feature of the file that Go cannot decode, in a phrase like
// "it is progressive with restart markers". It returns "" if it finds none. Ask
// only after the decoder has failed: some files with such a feature do decode.
func Why(format string, content *io.SectionReader) (cause string) {
	return examine(format, content).cause
}

// CutShort reports whether the file plainly ends early.
func CutShort(format string, content *io.SectionReader) bool {
	return examine(format, content).cutShort
}

// Frames returns the number of frames of an animated PNG, of which Go decodes
// one, and 1 for any other file. The further pictures in a JPEG are not counted:
// most are previews, or maps of depth or gain.
func Frames(format string, content *io.SectionReader) int {
	if format != "PNG" {
		return 1
	}
	return pngFrames(content)
}

// findings is what the structure of a file shows.
type findings struct {
	cause    string
	cutShort bool
}

func examine(format string, content *io.SectionReader) findings {
	content = io.NewSectionReader(content, 0, content.Size()) // The caller's position stays.
	switch format {
	case "JPEG":
		return examineJPEG(content)
	case "PNG":
		return examinePNG(content)
	case "BMP":
		return examineBMP(content)
	case "WebP":
		return examineWebP(content)
	case "GIF":
		return examineGIF(content)
	}
	return findings{}
}

// bytesAt returns count bytes of content, or nil if they are not all there.
func bytesAt(content *io.SectionReader, offset int64, count int) []byte {
	data := make([]byte, count)
	read, _ := content.ReadAt(data, offset) // An error shows in the count.
	if read < count {
		return nil
	}
	return data
}
