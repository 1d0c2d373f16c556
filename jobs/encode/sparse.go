package encode

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/patchdict/patchdict/dict"
	"github.com/patchdict/patchdict/internal/format/matrix"
	"github.com/patchdict/patchdict/internal/format/npyfile"
	"github.com/patchdict/patchdict/internal/format/npyfile/entries"
)

// writeSparse writes codes in that many atoms as scipy.sparse.save_npz would. With a code in each row that is an array
// of compressed rows, and otherwise one of compressed columns. The values get the given type.
func writeSparse(w io.Writer, parts []dict.Codes, atoms int, o matrix.Orientation, kind entries.Type) error {
	starts := []int64{0}
	for _, part := range parts {
		before := starts[len(starts)-1]
		for _, end := range part.Ends {
			starts = append(starts, before+int64(end))
		}
	}
	count, format, shape := int(starts[len(starts)-1]), "csr", []int64{int64(len(starts) - 1), int64(atoms)}
	if o != matrix.Rows {
		format = "csc"
		slices.Reverse(shape)
	}
	a := archive{Writer: zip.NewWriter(w)}
	a.begin("format", "|S3")
	a.write([]byte(format))
	a.begin("_is_array", "|b1")
	a.write([]byte{1})
	a.begin("shape", "<i8", len(shape))
	writeIntegers(&a, shape)
	if count <= math.MaxInt32 { // SciPy gives the indices the type of these.
		a.begin("indptr", "<i4", len(starts))
		narrow := make([]int32, len(starts))
		for i, start := range starts {
			narrow[i] = int32(start)
		}
		writeIntegers(&a, narrow)
	} else {
		a.begin("indptr", "<i8", len(starts))
		writeIntegers(&a, starts)
	}
	a.begin("indices", "<i4", count)
	for _, part := range parts {
		writeIntegers(&a, part.Atoms)
	}
	a.begin("data", "<"+string(kind), count)
	for _, part := range parts {
		a.buffer = kind.Append(a.buffer[:0], binary.LittleEndian, part.Values...)
		a.write(a.buffer)
	}
	return errors.Join(a.err, a.Close())
}

// archive is a .npz that is being written. After an error it writes no more.
type archive struct {
	*zip.Writer
	member io.Writer
	buffer []byte
	err    error
}

// begin starts the next array, whose type is given as NumPy describes it.
func (a *archive) begin(name, kind string, shape ...int) {
	if a.err == nil {
		a.member, a.err = a.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store})
	}
	if a.err == nil {
		a.err = npyfile.WriteHeader(a.member, kind, shape)
	}
}

func (a *archive) write(data []byte) {
	if a.err == nil {
		_, a.err = a.member.Write(data)
	}
}

func writeIntegers[T int32 | int64](a *archive, values []T) {
	a.buffer, _ = binary.Append(a.buffer[:0], binary.LittleEndian, values) // Integers cannot fail.
	a.write(a.buffer)
}
