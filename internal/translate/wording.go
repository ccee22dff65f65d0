package translate

import (
	"regexp"
	"strings"
)

// These parts of messages hold only for a link that stays in the cluster as it is written.
const (
	stillLeads  = " Meanwhile the link still leads to status.targetURL."
	mayWait     = ", or leave it: the link gets the path once it is free"
	mayHandOver = " Its owner can hand it over with spec.movedTo."
)

var undone = strings.NewReplacer(stillLeads, "", mayWait, "", mayHandOver, "")

// Undone returns a problem's message for a link or a change that was taken back, or never made.
func Undone(message string) string { return undone.Replace(message) }

const hostForName = "%q is a host of the domain %q. Give that name in spec.domainRef."

var domainOfHost = regexp.MustCompile(`is a host of the domain "([^"]+)"`)

// DomainMeant returns the domain that a message says was named by one of its hosts, or else nothing.
func DomainMeant(message string) string {
	if found := domainOfHost.FindStringSubmatch(message); found != nil {
		return found[1]
	}
	return ""
}
