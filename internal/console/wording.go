package console

import (
	"fmt"
	"regexp"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/linkclient"
)

// plainWords has the manager's messages speak of what a form shows.
var plainWords = strings.NewReplacer(
	"spec.url", "the destination", "spec.slug", "the short name", "spec.fallbackURL", "the address for afterwards",
	"spec.subpathURL", "the address for longer paths", "spec.startsAt", "the start", "spec.expiresAt", "the end",
	"spec.domainRef", "the domain", "status.targetURL", "its last allowed destination",
	"or add it to the domain's allowedTargetHosts", "or ask an administrator to allow that host",
	"or add it to the domain's allowedSchemes", "or ask an administrator to allow that scheme",
	" Its owner can hand it over with spec.movedTo.", "",
)

var listItem = regexp.MustCompile(`spec\.(rule|pattern)s\[(\d+)\]\.\w+`)

func inPlainWords(message string) string {
	message = listItem.ReplaceAllStringFunc(message, func(field string) string {
		parts := listItem.FindStringSubmatch(field)
		index := 0
		_, _ = fmt.Sscan(parts[2], &index) // They are digits.
		return fmt.Sprint(parts[1], " ", index+1)
	})
	return sentence(plainWords.Replace(message))
}

// standing says how a link stands, and what would mend it.
type standing struct {
	State catalog.State
	Text  string
}

var readyWords = map[string]string{
	"":                       "The last change is not published yet. If that lasts, ask an administrator whether the manager runs.",
	v1alpha1.ReasonPublished: "It works.",
	v1alpha1.ReasonScheduled: "It has not started yet, so visitors are told that there is no such link. To open it now, remove its start.",
	v1alpha1.ReasonExpired:   "It has expired. To open it again, change or remove its end.",
	v1alpha1.ReasonUsedUp:    "It has had all its clicks. To open it again, raise or remove its limit.",
	v1alpha1.ReasonDisabled:  "It is turned off, and keeps its name. Turn it on to open it again.",
}

func standingOf(s *subject) standing {
	ready := linkclient.Ready(s.ShortLink)
	message := ready.Message
	if s.entry != nil {
		for _, problem := range s.set.Status.Problems {
			if problem.Path == s.entry.Name() && ready.Reason != "" {
				message = problem.Message
			}
		}
	}
	text, known := readyWords[ready.Reason]
	if !known {
		text = inPlainWords(message)
	}
	return standing{State: catalog.StateOf(s.ShortLink), Text: text}
}

// doneWords says what a form has done, on the page that it leads to.
var doneWords = map[string]string{
	"created":     "Your link is ready.",
	"saved":       "Saved. Visitors now get the new version.",
	"unpublished": "Saved, but not published as written.",
	"handed-over": "The link has a new owner.",
	"deleted":     "The link is deleted. Its visitors are told that it has ended, and no other team can take its name.",
}
