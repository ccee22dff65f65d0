// Package qr draws a short URL as a QR code, the same way for every program.
package qr

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"

	goqr "github.com/piglig/go-qr"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// MaxBytes is the longest address, percent-encoded, that the largest code holds.
	MaxBytes = 2331
	// quietZone is the margin, in modules, that scanners need.
	quietZone = 4
	// A PNG has about this many pixels a side, but never so few for a module that it would not scan.
	pngSide            = 600
	minPixelsPerModule = 4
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

// PNG returns the code in black on white, at one bit a pixel.
func (c Code) PNG() ([]byte, error) {
	modules := c.modules.Size() + 2*quietZone
	scale := max(pngSide/modules, minPixelsPerModule)
	picture := image.NewPaletted(image.Rect(0, 0, modules*scale, modules*scale), color.Palette{color.White, color.Black})
	for y := range modules {
		row := picture.Pix[y*scale*picture.Stride:][:picture.Stride]
		for x := range row {
			if c.modules.Module(x/scale-quietZone, y-quietZone) {
				row[x] = 1
			}
		}
		for line := 1; line < scale; line++ {
			copy(picture.Pix[(y*scale+line)*picture.Stride:], row)
		}
	}
	var data bytes.Buffer
	err := png.Encode(&data, picture)
	return data.Bytes(), err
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
