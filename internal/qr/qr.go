// Package qr draws a short URL as a QR code, the same way for every program.
package qr

import (
	"strings"

	goqr "github.com/piglig/go-qr"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// quietZone is the margin, in modules, that scanners need.
	quietZone       = 4
	pixelsPerModule = 16
)

// Code is a QR code.
type Code struct{ modules *goqr.QrCode }

// New encodes a URL. Scanners guess at character sets, so non-ASCII is percent-encoded.
func New(url string) (Code, error) {
	modules, err := goqr.EncodeText(link.EscapeForHeader(url), goqr.Medium)
	return Code{modules}, err
}

// SVG returns the code in black on white, with no size of its own.
func (c Code) SVG() ([]byte, error) {
	return c.modules.ToSVGBytes(goqr.NewQrCodeImgConfig(1, quietZone, goqr.WithOptimalSVG()))
}

// PNG returns the code in black on white.
func (c Code) PNG() ([]byte, error) {
	return c.modules.ToPNGBytes(goqr.NewQrCodeImgConfig(pixelsPerModule, quietZone))
}

// Lines returns the code as text for dark ink on a light ground, with two modules in each character.
func (c Code) Lines() []string {
	var lines []string
	for y := -quietZone; y < c.modules.Size()+quietZone; y += 2 {
		var line strings.Builder
		for x := -quietZone; x < c.modules.Size()+quietZone; x++ {
			line.WriteRune(halfBlocks[[2]bool{c.modules.Module(x, y), c.modules.Module(x, y+1)}])
		}
		lines = append(lines, line.String())
	}
	return lines
}

var halfBlocks = map[[2]bool]rune{{false, false}: ' ', {true, false}: '▀', {false, true}: '▄', {true, true}: '█'}
