package input

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/patchdict/patchdict/internal/matfile"
)

// Fingerprint returns the beginning of the SHA-256 of the named file, by which it
// is known again under any name. The variable of file.mat:NAME counts too. It
// returns "" if the file cannot be read.
func Fingerprint(name string) string { return Uploads(nil).Fingerprint(name) }

// Fingerprint is the function of that name, among the uploads.
func (u Uploads) Fingerprint(name string) string {
	const length = 8 // Among millions of files, no two share this many bytes.
	hash := sha256.New()
	content, inMemory, err := u.content(name)
	if err != nil {
		return ""
	}
	if inMemory {
		hash.Write(content)
	} else {
		path, variable := matfile.SplitName(name)
		io.WriteString(hash, variable)
		file, err := os.Open(path)
		if err != nil {
			return ""
		}
		defer file.Close()
		if _, err := io.Copy(hash, file); err != nil {
			return ""
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:length])
}
