// This program takes a photo, and options in JSON. It writes mosaic.png, and prints the
// robust score and the summary.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"image/png"
	"log"
	"os"

	"github.com/patchdict/patchdict"
	"github.com/patchdict/patchdict/photo"
)

func main() {
	ctx, source := context.Background(), photo.File(os.Args[1])
	var options patchdict.Options
	check(json.Unmarshal([]byte(os.Args[2]), &options))

	result, err := patchdict.Learn(ctx, options, source)
	check(err)
	mosaic, err := result.Mosaic()
	check(err)
	score, err := patchdict.Score(ctx, options, source)
	check(err)

	file, err := os.Create("mosaic.png")
	check(err)
	check(png.Encode(file, mosaic))
	check(file.Close())
	result.Summary.Seconds = 0
	summary, err := json.Marshal(result.Summary)
	check(err)
	fmt.Println(score.Robust, string(summary))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
