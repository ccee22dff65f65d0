package importer

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

var (
	netlifyRule        = regexp.MustCompile(`(?m)^[ \t]*(/|https?://)[^\s,;]*[ \t]+(\S+=\S*[ \t]+)*(/|[a-z]+:)`)
	netlifyPlaceholder = regexp.MustCompile(`\*|(^|/):`)
)

// netlifyRules follows Netlify, where the first rule that matches wins.
type netlifyRules struct {
	export Export
	// exact has the row of each path, and splats the line of each path with /* after it.
	exact, splats map[string]int
}

// readNetlify returns nil if no line is a rule of a _redirects file.
func readNetlify(text string) *Export {
	if !netlifyRule.MatchString(text) {
		return nil
	}
	n := netlifyRules{export: Export{Format: "Netlify _redirects"}, exact: map[string]int{}, splats: map[string]int{}}
	for i, line := range strings.Split(text, "\n") {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(word string) bool { return word[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		if len(words) > 0 {
			row := Row{Line: i + 1}
			row.Err = n.fill(&row, words)
			n.export.Rows = append(n.export.Rows, row)
		}
	}
	return &n.export
}

func (n *netlifyRules) fill(row *Row, words []string) error {
	var from string
	row.host, from = splitShortLink(words[0], false)
	from, splat := strings.CutSuffix("/"+strings.Trim(from, "/"), "/*")
	status, err := netlifyStatus(words)
	switch {
	case err != nil:
		return err
	case splat && from == "":
		return errors.New("it catches every path: set the domain's notFoundURL instead")
	case netlifyPlaceholder.MatchString(from):
		return errors.New("it has a placeholder, and only /* at the end can be carried over")
	}
	key := row.host + from
	for above := key + "/"; strings.Contains(above, "/"); {
		if above = above[:strings.LastIndexByte(above, '/')]; n.splats[above] != 0 {
			return fmt.Errorf("it never applies, since line %d matches first", n.splats[above])
		}
	}
	row.paths = []string{from}
	row.spec = v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(words[1]), RedirectStatus: status, ForwardQuery: true}
	earlier, seen := n.exact[key]
	if !splat {
		if !seen {
			n.exact[key] = len(n.export.Rows)
		}
		return nil
	}
	n.splats[key] = row.Line
	row.spec.URL = v1alpha1.URL(strings.ReplaceAll(words[1], ":splat", ""))
	row.spec.SubpathURL = v1alpha1.URL(strings.ReplaceAll(words[1], ":splat", link.Placeholder))
	if !seen {
		return nil
	}
	// /docs and then /docs/* are one link here, which both rows describe.
	first := &n.export.Rows[earlier]
	if first.spec.RedirectStatus != status {
		return fmt.Errorf("line %d has the same path with another status, and a link has only one", first.Line)
	}
	if _, err := link.ParseTemplate(string(row.spec.SubpathURL)); err == nil {
		first.spec.SubpathURL = row.spec.SubpathURL
		row.spec = first.spec
	}
	return nil
}

// netlifyStatus returns a rule's spec.redirectStatus, or why the rule is no plain redirect to another site.
func netlifyStatus(words []string) (int32, error) {
	switch {
	case len(words) < 2:
		return 0, errors.New("it has no target")
	case strings.HasPrefix(words[1], "/"):
		return 0, errors.New("its target is a path on the old site: write the whole URL")
	case !strings.Contains(words[1], "://") && strings.Contains(strings.Split(words[1], ":")[0], "="):
		return 0, errors.New("it matches on the query: write it by hand, with spec.rules")
	case len(words) == 2:
		return http.StatusMovedPermanently, nil
	case len(words) > 3 || strings.Contains(words[2], "="):
		return 0, errors.New("it has a condition: write it by hand, with spec.rules")
	}
	switch status, _ := strconv.ParseInt(strings.TrimSuffix(words[2], "!"), 10, 32); status {
	case http.StatusFound:
		return 0, nil
	case http.StatusMovedPermanently, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return int32(status), nil
	}
	return 0, fmt.Errorf("its status is %.20s, and only 301, 302, 307 and 308 can be carried over", words[2])
}
