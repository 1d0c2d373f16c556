package plot

import (
	"fmt"
	"strings"
	"testing"
)

func TestCaptionsTellNamesApart(t *testing.T) {
	long := strings.Repeat("x", 30)
	for names, want := range map[string]string{
		"a.png größe.png снимок.png": "a.png größe.png снимок.png",
		"猫.png 犬.png 🙂.png b.png":    "#1 #2 #3 b.png",
		"experiment_2024_control_stained_x40.png experiment_2024_treated_stained_x40.png " +
			"another_long_name_of_a_file.png": "…2024_control_stai… …2024_treated_stai… another_lo…_file.png",
		long + " " + long + "x":                      "…xxxxxxxx …xxxxxxxxx",
		strings.ReplaceAll("_a_1_ _b_2_", "_", long): "…axxxxxxxx…xxxxxxx1… …bxxxxxxxx…xxxxxxx2…",
		"a\tb a\nb c":                                "#1 #2 c",
	} {
		got := Captions(strings.Split(names, " "), 20, func(i int) string { return fmt.Sprint("#", i+1) })
		if strings.Join(got, " ") != want {
			t.Errorf("%q became %q, want %q", names, got, want)
		}
	}
}
