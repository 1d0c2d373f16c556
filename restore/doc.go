// Package restore applies bases to whole images. [Approximate] rebuilds an image from a few
// atoms for each block, [Denoise] and [DenoiseWith] remove noise, and [Inpaint] fills missing pixels.
//
// Each returns an image of the size that it was given, with 16 bits a sample, in grey or
// colour as it came. Every pixel is treated, up to the borders. Transparency is laid over
// white, so only its mask tells Inpaint which pixels are missing.
package restore
