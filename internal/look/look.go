// Package look is the design that the redirector's pages and the console share.
package look

import _ "embed" // For the style sheet.

// Base is the style sheet that each adds its own to.
//
//go:embed base.css
var Base string
