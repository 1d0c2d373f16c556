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
// the primary header that it does not state itself, unless it says INHERIT = F.
func (m *Image) Metadata() (found metadata.Metadata) {
	for _, length := range slices.Backward(m.unit.axes[2:]) {
		found.Axes = append(found.Axes, int(length))
	}
	imageAt := int64(0) // This is where the image lies if the file holds nothing else.
	own := cardsAt(m.file, m.unit.offset, nil)
	if m.unit.offset > 0 {
		stated := map[string]bool{}
		for _, card := range own {
			if card[keywordSize] == '=' || strings.HasPrefix(card, longKeyword) {
				stated[keywordOf(card)] = true
			}
		}
		found.Cards = cardsAt(m.file, 0, stated)
		if m.unit.header["INHERIT"] == "F" && found.Cards != nil {
			found.Cards, found.Dropped = nil, []string{"primary FITS header, which the image does not inherit"}
		}
		_, imageAt, _ = readHeader(m.file, 0) // Open has read it before.
	}
	found.Cards = append(found.Cards, own...)
	if m.unit.offset > imageAt || begins(m.file, m.unit.next, "XTENSION=") {
		found.Dropped = append(found.Dropped, "other FITS extensions")
	}
	return found
}

// longKeyword begins a card whose keyword reaches up to its equals sign.
const longKeyword = "HIERARCH "

func keywordOf(card string) string {
	if rest, isLong := strings.CutPrefix(card, longKeyword); isLong {
		words, _, _ := strings.Cut(rest, "=")
		return strings.ToUpper(strings.Join(strings.Fields(words), " "))
	}
	return strings.TrimRight(card[:keywordSize], " \x00")
}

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
