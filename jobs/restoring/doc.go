// Package restoring approximates, denoises and inpaints image files, and keeps their frames, depth and metadata.
// Each of the three is a struct of choices, whose Run returns the document that the command prints as JSON.
package restoring
