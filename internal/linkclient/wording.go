package linkclient

import "regexp"

// quotedValue is how the API server starts a complaint. After a rule, the value that it quotes is only the name of a type.
var quotedValue = regexp.MustCompile(`Invalid value: ("(\\.|[^"\\])*": |-?\d+: |null: )?(spec\.\S+ in body )?`)

// WithoutValue returns the API server's complaint about a field with only the reason.
func WithoutValue(complaint string) string { return quotedValue.ReplaceAllString(complaint, "") }
