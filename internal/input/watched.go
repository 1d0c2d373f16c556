package input

import (
	"context"
	"io"
)

// Watched returns s so that reading it by [WithContent] fails once ctx is done. As the reading
// goes on, report is told the share of the file that lies behind it.
func Watched(ctx context.Context, s Source, report func(done float64)) Source {
	const step = 0.01
	reported := 0.0
	s.watch = func(done float64) error {
		if done >= reported+step {
			reported = done
			report(done)
		}
		return ctx.Err()
	}
	return s
}

// section returns the content of s, given its file.
func (s Source) section(file io.ReaderAt, size int64) *io.SectionReader {
	if s.watch != nil {
		file = watchedFile{file: file, size: size, watch: s.watch}
	}
	return io.NewSectionReader(file, 0, size)
}

type watchedFile struct {
	file  io.ReaderAt
	size  int64
	watch func(done float64) error
}

func (w watchedFile) ReadAt(p []byte, offset int64) (int, error) {
	if err := w.watch(float64(offset) / float64(w.size)); err != nil {
		return 0, err
	}
	return w.file.ReadAt(p, offset)
}
