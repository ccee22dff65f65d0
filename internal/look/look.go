// Package look is the design that the redirector's pages and the console share.
package look

import _ "embed" // For the style sheets.

var (
	// Text has the colours and the type, which are all that a page without links or forms needs.
	//
	//go:embed text.css
	Text string
	//go:embed controls.css
	controls string

	// Base also styles links, fields and buttons. The console and the redirector each add their own style sheet to it.
	Base = Text + controls
)
