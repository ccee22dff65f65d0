// Package qr draws a short URL as a QR code, the same way for every program.
package qr

import (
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
