// Package restore applies bases to whole images: it approximates an image by a
// few atoms for each block, and it removes noise.
//
// Both return an image of the size they were given, with 16 bits a sample, in
// grey or colour as it came. Borders are continued by mirroring, so every pixel
// is treated. Transparency is laid over white.
package restore
