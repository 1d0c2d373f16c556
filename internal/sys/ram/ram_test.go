package ram

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheSmallerLimitCounts(t *testing.T) {
	const gigabyte = 1 << 30
	for _, c := range []struct {
		machine, container uint64
		want               string
	}{
		{8, 1, "container or job is limited to 1 GB"},
		{0, 1, "container or job is limited to 1 GB"},
		{1, 8, "machine has 1 GB"},
		{1, 0, "machine has 1 GB"},
		{8, 2, "<nil>"},
		{0, 0, "<nil>"},
	} {
		got := fmt.Sprint(check("it", 2*gigabyte, c.machine*gigabyte, c.container*gigabyte))
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
