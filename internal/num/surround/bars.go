package surround

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// lines is the search's box as seen from one side: line 0 lies on that side, and the others follow inwards.
type lines struct {
	pix []float32
	// Sample i of line k is pix[first+k*inwards+i*along].
	first, inwards, along int
	count, length         int
}

func (l lines) at(k, i int) float32 { return l.pix[l.first+k*l.inwards+i*l.along] }

// cutBars takes a bar off each side of the box that has one, and reports whether any had.
func (s *search) cutBars() bool {
	before, width := s.box, s.grey.Width
	for side := range 4 {
		b := &s.box
		if b.Empty() {
			break
		}
		first, last := b.Min.Y*width+b.Min.X, (b.Max.Y-1)*width+b.Max.X-1
		switch side {
		case 0:
			b.Min.Y += s.barDepth(lines{s.grey.Pix, first, width, 1, b.Dy(), b.Dx()})
		case 1:
			b.Max.Y -= s.barDepth(lines{s.grey.Pix, last, -width, -1, b.Dy(), b.Dx()})
		case 2:
			b.Min.X += s.barDepth(lines{s.grey.Pix, first, 1, width, b.Dx(), b.Dy()})
		case 3:
			b.Max.X -= s.barDepth(lines{s.grey.Pix, last, -1, -width, b.Dx(), b.Dy()})
		}
	}
	return s.box != before
}

// barDepth returns the number of lines that a bar takes, or 0. A bar may lie behind a thin rim, since some
// microscopes draw a line around theirs, or stamp it just short of the image's edge.
func (s *search) barDepth(l lines) int {
	const rim = 3
	if depth := s.depthFromEdge(l); depth > 0 || l.count <= rim {
		return depth
	}
	outer, _ := s.edgeColour(l)
	l.first, l.count = l.first+rim*l.inwards, l.count-rim
	if inner, _ := s.edgeColour(l); abs(inner-outer) <= s.tolerance {
		return 0
	}
	// What is no deeper than a line of text is rather the ringing of an edge.
	const shallowest = 12
	if depth := s.depthFromEdge(l); depth >= shallowest {
		return rim + depth
	}
	return 0
}

// depthFromEdge is barDepth for a bar that begins at line 0. It is mostly of the colour of that line, whatever is
// written on it. It ends at once, within the outer third, and the rest of the image has little of that colour.
func (s *search) depthFromEdge(l lines) int {
	const (
		mostly, little = 0.5, 0.3 // These are shares of a line.
		// A bar's end is blurred over at most this many lines, and so many more are cut off for its ringing.
		blur, ringing = 3, 3
		// The picture lasts for at least this many lines after it, which a line of text hardly does.
		lasting = 12
	)
	colour, tolerance := s.edgeColour(l)
	share := func(k int) float64 {
		const mostLooked = 128
		alike, looked := 0, min(l.length, mostLooked)
		for i := range looked {
			if abs(l.at(k, i*l.length/looked)-colour) <= tolerance {
				alike++
			}
		}
		return float64(alike) / float64(looked)
	}
	if l.count < 3*lasting || share(0) < 0.9 {
		return 0
	}
	shares := make([]float64, l.count)
	for k := range shares {
		shares[k] = share(k)
	}
	for end := l.count / 3; end > 0; end-- {
		last, after := shares[end-1], shares[end+blur-1:]
		if last >= mostly && slices.Max(after[:lasting]) <= last-mostly && shares[end] <= last-mostly/2 &&
			stat.Mean(shares[:end], nil) >= mostly && stat.Mean(after, nil) <= little {
			return end + ringing
		}
	}
	return 0
}

// edgeColour returns the median of line 0, and how far from it a sample still counts as that colour. That is
// less than the search's tolerance where the edge is clean, so that a dark picture is told from a black bar.
func (s *search) edgeColour(l lines) (colour, tolerance float32) {
	samples := make([]float32, min(l.length, 64))
	for i := range samples {
		samples[i] = l.at(0, i*l.length/len(samples))
	}
	slices.Sort(samples)
	quartiles := samples[len(samples)*3/4] - samples[len(samples)/4]
	return samples[len(samples)/2], min(max(2*quartiles, s.tolerance/3), s.tolerance)
}
