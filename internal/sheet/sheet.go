// Package sheet writes CSV that is safe to open in a spreadsheet.
package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
)

// formula finds where a spreadsheet could see one start: at the start of a cell, or after a character that
// some take for the end of a cell.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[=+\-@＝＋－＠])`)

// Write writes rows, with an apostrophe in front of anything that could be taken for a formula. It changes the rows.
func Write(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = formula.ReplaceAllString(cell, "$1'$2")
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
