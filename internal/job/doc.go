// Package job holds the jobs that go from a file to a file: approximating, denoising,
// inpainting, encoding and importing. Each is a struct of choices, whose Run returns the
// document that the command prints as JSON. The jobs that give their results in memory
// are those of package patchdict.
package job
