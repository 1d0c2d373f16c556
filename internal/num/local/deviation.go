package local

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/patchdict/patchdict/internal/num/kernel"
	"github.com/patchdict/patchdict/internal/raster"
	"github.com/patchdict/patchdict/internal/sys/parallel"
)

// A profile has two parts, which are weighed apart.
const (
	ofResponses = iota
	ofTones
	parts
)

// deviation is how each part of one cell's profile differs from good samples.
type deviation [parts]struct {
	// squared is the squared Mahalanobis distance, weighed as [fold.whitening] says.
	squared float64
	// share is that of a whole window which the cell has.
	share float64
}

// eachDeviation calls visit for each cell that has a block, with its index. pieces says which of the whitenings
// serves which cells of a row. It returns the sum of share·v, as [Bank.eachProfile] defines them.
func (b Bank) eachDeviation(ctx context.Context, c *cells, pieces func(y int) []piece, whitenings []*mat.Dense,
	progress parallel.Progress, visit func(at int, d deviation)) (sums []float64, err error) {
	const toneSigma = 2 // This is about the window that a tone rests on.
	filters, last, toneShares := b.Len(), b.profileLen(), c.shares(toneSigma)
	sums = make([]float64, last+1)
	return sums, b.eachProfile(ctx, c, progress, func(y int, profiles *mat.Dense) {
		for _, p := range pieces(y) {
			white := kernel.Product(p.of(profiles), whitenings[p.fold])
			for x := p.left; x < p.right; x++ {
				at, root, row := y*c.across+x, profiles.At(x, last), white.RawRowView(x-p.left)
				if root == 0 {
					continue
				}
				floats.AddScaled(sums, root, profiles.RawRowView(x))
				d := deviation{ofResponses: {share: root * root}, ofTones: {share: toneShares[at]}}
				for i, part := range [parts][]float64{row[:filters], row[filters:]} {
					d[i].squared = floats.Dot(part, part) / (root * root)
				}
				visit(at, d)
			}
		}
	})
}

// edgeGain learns how deviations grow where an edge cuts the window off. They would grow as 1/share if blocks were
// independent. Real ones overlap, so it fits a power of the share, by least squares on the logs.
type edgeGain [parts]struct{ products, squares float64 }

// add takes in one place of a good sample, as it is and beside an edge.
func (g *edgeGain) add(whole, cut deviation) {
	const tiny = 1e-6 // This keeps the logs finite where a pattern repeats exactly.
	for i := range g {
		lack := math.Log(whole[i].share / cut[i].share)
		g[i].products += lack * math.Log((cut[i].squared+tiny)/(whole[i].squared+tiny))
		g[i].squares += lack * lack
	}
}

// distance returns the root of the sum of the parts, without what they gain at an edge.
func (g *edgeGain) distance(d deviation) float64 {
	var sum float64
	for i, part := range d {
		power := 1.0
		if g[i].squares > 0 {
			power = max(g[i].products/g[i].squares, 0)
		}
		sum += math.Pow(part.share, power) * part.squared
	}
	return math.Sqrt(sum)
}

// withLanes returns img with lanes taken out of its region, which put edges where it has none.
func withLanes(img *raster.Image) *raster.Image {
	const period, from, to = 64, 24, 40 // No window reaches across such a lane.
	open := func(at int) bool { return at%period < from || at%period >= to }
	return img.Within(img.Region.And(raster.NewRegion(img.Size(), func(x, y int) bool { return open(x) && open(y) })))
}
