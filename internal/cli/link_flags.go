package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

var flagNames = strings.NewReplacer(
	"spec.url", "the URL", "spec.slug", "--slug", "spec.aliases", "--alias", "spec.domainRef.name", "--domain", "spec.domainRef", "--domain",
	"spec.description", "--description", "spec.tags", "--tag", "spec.expiresAt", "--expires-at", "spec.maxClicks", "--max-clicks",
	"spec.redirectStatus", "--redirect-status", "metadata.name", "--name", ", or set spec.code", "", "or force it", "or give --force",
)

// inFlagWords has an error name flags, and not the fields that they set.
func inFlagWords(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(linkclient.Explain(err, flagNames))
}

func tagsOf(texts []string) (tags []v1alpha1.Tag) {
	for _, text := range texts {
		if tag := v1alpha1.Tag(text); tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// expiryFlags is the two flags that say when a link ends.
type expiryFlags struct {
	at string
	in durationFlag
}

func addExpiry(command *cobra.Command) *expiryFlags {
	e := &expiryFlags{}
	command.Flags().StringVar(&e.at, "expires-at", "", "when the link ends, as in 2030-06-01T10:00:00Z, or never")
	command.Flags().Var(&e.in, "expires-in", "how long until the link ends, as in 12h or 7d")
	command.MarkFlagsMutuallyExclusive("expires-at", "expires-in")
	return e
}

// time returns nil if neither flag is given, and zero for never.
func (e *expiryFlags) time() (*time.Time, error) {
	switch {
	case e.in != 0:
		return new(time.Now().Add(time.Duration(e.in))), nil
	case e.at == "":
		return nil, nil
	case e.at == "never":
		return &time.Time{}, nil
	}
	at, err := time.Parse(time.RFC3339, e.at)
	if err != nil {
		return nil, errors.New("--expires-at must be a time with a zone, as in 2030-06-01T10:00:00Z, or never")
	}
	return &at, nil
}
