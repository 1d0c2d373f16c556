package fitsfile

import (
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/patchdict/patchdict/internal/format/metadata"
)

// ofStoredValues matches the keywords that are no longer true once the values are written anew.
var ofStoredValues = regexp.MustCompile(`^(SIMPLE|XTENSION|BITPIX|NAXIS\d*|[PG]COUNT|EXTEND|NEXTEND|INHERIT|` +
	`BZERO|BSCALE|BLANK|CHECKSUM|DATASUM|DATAMIN|DATAMAX)$`)

// Metadata returns the image's axes and cards. An extension also gets those cards of
// the primary header that it does not state itself.
func (m *Image) Metadata() (found metadata.Metadata) {
	for _, length := range slices.Backward(m.unit.axes[2:]) {
		found.Axes = append(found.Axes, int(length))
	}
	imageAt := int64(0) // This is where the image lies if the file holds nothing else.
	own := cardsAt(m.file, m.unit.offset, nil)
	if m.unit.offset > 0 {
		stated := map[string]bool{}
		for _, card := range own {
			stated[keywordOf(card)] = card[keywordSize] == '='
		}
		found.Cards = cardsAt(m.file, 0, stated)
		_, imageAt, _ = readHeader(m.file, 0) // Open has read it before.
	}
	found.Cards = append(found.Cards, own...)
	if m.unit.offset > imageAt || begins(m.file, m.unit.next, "XTENSION=") {
		found.Dropped = []string{"other FITS extensions"}
	}
	return found
}

func keywordOf(card string) string { return strings.TrimRight(card[:keywordSize], " \x00") }

// cardsAt returns the cards of the header at offset that stay true, and whose keyword is not unwanted.
func cardsAt(file io.ReaderAt, offset int64, unwanted map[string]bool) (cards []string) {
	wanted := false
	for card := make([]byte, cardSize); readAt(file, card, offset) == nil; offset += cardSize {
		keyword := keywordOf(string(card))
		if keyword == "END" {
			break
		}
		if keyword != "CONTINUE" { // That is the rest of the card before it.
			wanted = !ofStoredValues.MatchString(keyword) && !unwanted[keyword]
		}
		if wanted {
			cards = append(cards, string(card))
		}
	}
	return cards
}
