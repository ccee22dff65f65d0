package manifest

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadText reads UTF-8, or UTF-16 with a BOM, and ends each line with \n.
func ReadText(r io.Reader) (string, error) {
	data, err := io.ReadAll(transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)))
	text := lineEnds.Replace(string(data))
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = fmt.Errorf("line %d is not UTF-8: save the file as UTF-8 text, or in a spreadsheet as CSV UTF-8", strings.Count(text, "\n")+1)
	}
	return text, err
}
