package pages

import (
	"fmt"
	"html"

	"shortlink.dev/shortlink/internal/link"
)

// GoImport returns the page from which the go command learns where a module's source is.
func GoImport(module *link.GoImport) []byte {
	return fmt.Appendf(nil, "<!doctype html>\n<html><head><meta name=\"go-import\" content=\"%s git %s\"></head></html>\n",
		html.EscapeString(module.Prefix), html.EscapeString(module.Repo))
}
