package patchdict_test

import (
	"context"
	"fmt"
	"log"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/learn"
	"github.com/patchdict/patchdict/photo"
	"github.com/patchdict/patchdict/samples"
)

// sample returns one of the embedded photos. For a photo on disk, call photo.File.
func sample(name string) photo.Source {
	img, err := samples.Image(name)
	if err != nil {
		log.Fatal(err)
	}
	return photo.Image(name, img)
}

// A photo becomes a mosaic in two calls.
func ExampleLearn() {
	result, err := patchdict.Learn(context.Background(), patchdict.Options{}, sample("camera"))
	if err != nil {
		log.Fatal(err)
	}
	mosaic, err := result.Mosaic() // png.Encode can save it.
	if err != nil {
		log.Fatal(err)
	}
	s := result.Summary
	fmt.Println(result.Dictionary.Len(), "atoms in a mosaic of", mosaic.Bounds().Size())
	fmt.Println("sparser than the DCT:", *s.SparsityHeldOut < *s.SparsityHeldOutDCT)
	// Output:
	// 64 atoms in a mosaic of (822,822)
	// sparser than the DCT: true
}

func ExampleScore() {
	score, err := patchdict.Score(context.Background(), patchdict.Options{}, sample("camera"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f, where noise scores %.1f\n", score.Robust, score.RobustNoise)
	// Output: 2.8, where noise scores 3.2
}

func ExampleCompare() {
	options := patchdict.Options{Method: learn.Joint}
	c, err := patchdict.Compare(context.Background(), options, sample("gravel"), sample("camera"))
	if err != nil {
		log.Fatal(err)
	}
	for place, i := range c.Ranking {
		fmt.Println(place+1, c.Images[i].Label)
	}
	// Output:
	// 1 camera
	// 2 gravel
}

// A dictionary is tested on a photo that it has not seen.
func ExampleEvaluate() {
	ctx := context.Background()
	result, err := patchdict.Learn(ctx, patchdict.Options{Method: learn.Orthonormal}, sample("grass"))
	if err != nil {
		log.Fatal(err)
	}
	options := patchdict.Options{Keeps: []int{8}}
	e, err := patchdict.Evaluate(ctx, options, []*patchdict.Result{result}, sample("gravel"))
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range e.Rows {
		fmt.Printf("%s: %.0f dB\n", row.Dict, float64(row.PSNR))
	}
	// Output:
	// grass: 27 dB
	// dct: 27 dB
}
