package safefile

import (
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// list gives the CRC-32 of each file of a written set, by its name.
type list map[string]uint32

// listFile is the name of the hidden file that holds a set's list.
func (s Set) listFile() string { return ".patchdict-files-" + s.Seal }

func (l list) write(w io.Writer) error { return json.NewEncoder(w).Encode(l) }

// readList returns nil if dir has no list that can be read.
func (s Set) readList(dir string) (l list) {
	text, err := os.ReadFile(filepath.Join(dir, s.listFile()))
	if err != nil {
		return nil
	}
	if err := json.Unmarshal(text, &l); err != nil {
		return nil
	}
	return l
}

// Written returns the names of the files in dir that belong to a whole set.
func (s Set) Written(dir string) []string {
	unlock, err := s.takeTurn(dir)
	if err == nil {
		defer unlock()
	}
	return s.written(dir)
}

// written is Written for a caller whose turn it is. A listed file that the seal
// does not imply counts only while it is unchanged, as the user may have put
// another in its place, such as an SVG that was edited for a paper.
func (s Set) written(dir string) []string {
	if !s.whole(dir) {
		return nil
	}
	implied := []string{s.Seal, s.Witness}
	if s.Implied != nil {
		implied = append(implied, s.Implied(dir)...)
	}
	listed := s.readList(dir)
	if listed == nil {
		return implied
	}
	var names []string
	for _, name := range s.names() {
		sum, isListed := listed[name]
		if isListed && (slices.Contains(implied, name) || hasChecksum(filepath.Join(dir, name), sum)) {
			names = append(names, name)
		}
	}
	return names
}

func hasChecksum(path string, sum uint32) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	hash := crc32.NewIEEE()
	_, err = io.Copy(hash, file)
	return err == nil && hash.Sum32() == sum
}
