package compare

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/patchdict/patchdict/internal/usage"
	"github.com/patchdict/patchdict/jobs"
	"github.com/patchdict/patchdict/photo"
)

// partnerKeys returns a key for each input, which it shares with one input of every other group.
// It returns nil if the inputs are not paired.
func partnerKeys(o jobs.Options, inputs []photo.Source) ([]string, error) {
	groups := distinct(o.Groups)
	switch {
	case o.Pairing == "":
		return nil, nil
	case o.Pairing != jobs.PairByName && o.Pairing != jobs.PairByPosition:
		return nil, usage.Errorf("%q is no way to pair images", o.Pairing)
	case len(groups) < 2:
		return nil, usage.Errorf("--paired needs two groups or more; --groups makes one of each folder")
	}
	keys := make([]string, len(inputs))
	members := map[string]map[string]string{} // This holds the name of each input, by its group and its key.
	for _, group := range groups {
		members[group] = map[string]string{}
	}
	for i, source := range inputs {
		own := members[o.Groups[i]]
		keys[i] = stem(source)
		if o.Pairing == jobs.PairByPosition {
			keys[i] = fmt.Sprint("number ", len(own)+1)
		}
		if other, taken := own[keys[i]]; taken {
			return nil, fmt.Errorf("%s and %s are both named %s, so --paired cannot tell which has which partner",
				other, source.Name(), keys[i])
		}
		own[keys[i]] = source.Name()
	}
	for i, source := range inputs {
		for _, group := range groups {
			if _, found := members[group][keys[i]]; !found {
				return nil, fmt.Errorf("%s has no partner for --paired: the group %s has no image %s",
					source.Name(), group, keys[i])
			}
		}
	}
	return keys, nil
}

// stem returns the name of a result folder, or that of a file without its ending.
func stem(source photo.Source) string {
	name := filepath.Base(source.Name())
	if source.IsFolder() {
		return name
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// distinct returns each name once, in the order of its first use.
func distinct(names []string) (firsts []string) {
	seen := map[string]bool{}
	for _, name := range names {
		if !seen[name] {
			firsts = append(firsts, name)
		}
		seen[name] = true
	}
	return firsts
}
