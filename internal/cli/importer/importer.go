// Package importer turns other shorteners' exports into links that keep every old path working.
package importer

import (
	"errors"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Options says where links go, and which.
type Options struct {
	Namespace, Domain string
	// OnlyHost, if set, leaves out the rows that name another host.
	OnlyHost string
}

// Row is one link of the other shortener.
type Row struct {
	Line int
	// Links carry the row over. There are several if its paths cannot share one, and none if an earlier row has done it.
	Links []*v1alpha1.ShortLink
	// Err is why the row, or one of its paths, is not carried over.
	Err error
	// Note is something to see to, though the row is carried over.
	Note string

	// host is empty if the export does not say.
	host string
	// paths are as written, and the first is the main one. They may be percent-encoded.
	paths []string
	spec  v1alpha1.ShortLinkSpec
}

// Export is a file's rows.
type Export struct {
	Format string
	Rows   []Row
	// Note is something to see to in the file as a whole.
	Note string

	// caseSensitive is true if the source told aB from Ab.
	caseSensitive bool
}

// Read recognises an export. The rows' links come from Convert.
func Read(text string) (*Export, error) {
	start := strings.TrimSpace(text)
	if start == "" {
		return nil, errors.New("the file is empty")
	}
	if export, err := readCSV(text); export != nil || err != nil {
		return export, err
	}
	if start[0] == '{' || start[0] == '[' {
		return readJSON(text)
	}
	if export := readNetlify(text); export != nil {
		return export, nil
	}
	return nil, errors.New("the file is no export that is known here: a CSV file needs a header row with the columns slug and url")
}
