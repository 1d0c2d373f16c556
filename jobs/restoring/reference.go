package restoring

import (
	"fmt"
	"iter"

	"github.com/patchdict/patchdict/internal/format/imagefile"
	"github.com/patchdict/patchdict/internal/warning"
	"github.com/patchdict/patchdict/measure"
)

// scorer holds the frames of a run against those of its reference. Without a
// reference it does nothing.
type scorer struct {
	reference, source *imagefile.File
	// next and stop go through the frames of the reference, once that has begun.
	next func() (*imagefile.Picture, error, bool)
	stop func()
	// current is the reference for the frame in hand.
	current      *imagefile.Picture
	noisy, clean errorTally
	// warnings say why the PSNR may mislead.
	warnings []warning.Warning
}

// addNoisy moves on to the next frame. A reference of one frame serves all.
func (s *scorer) addNoisy(noisy *imagefile.Picture) (err error) {
	if s.reference == nil {
		return nil
	}
	if frames := s.reference.Frames; frames != 1 && frames != s.source.Frames {
		return fmt.Errorf("%s: it has %d frames, and %s has %d", s.reference.Name, frames, s.source.Name,
			s.source.Frames)
	}
	if s.next == nil {
		s.next, s.stop = iter.Pull2(s.reference.Each(noisy.Channels, 0))
	}
	if s.noisy.frames < s.reference.Frames {
		s.current, err, _ = s.next()
		if err != nil {
			return err
		}
	}
	if s.noisy.frames == 0 {
		s.checkScale(noisy)
	}
	if err := s.noisy.add(noisy, s.current); err != nil {
		return fmt.Errorf("%s: %w", s.reference.Name, err)
	}
	return nil
}

// checkScale warns if the reference seems to be in other units than noisy.
func (s *scorer) checkScale(noisy *imagefile.Picture) {
	const unlike = 8 // Noise alone may make a dark image seem a few times as bright.
	if ratio := s.current.Brightness() / noisy.Brightness(); ratio > unlike || ratio < 1.0/unlike {
		s.warnings = append(s.warnings, warning.New(warning.ReferenceScale,
			"the reference is %.3g times as bright as the image, so the PSNR means little; "+
				"give --range if, and only if, both are in the same units", ratio))
	}
}

func (s *scorer) addClean(clean *imagefile.Picture) error {
	if s.reference == nil {
		return nil
	}
	return s.clean.add(clean, s.current)
}

// results returns the PSNR before and after, or nil without a reference.
func (s *scorer) results() (noisy, clean *measure.Decibels) {
	if s.reference == nil {
		return nil, nil
	}
	return new(s.noisy.psnr()), new(s.clean.psnr())
}
