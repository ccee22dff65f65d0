// Package translate reads what API objects declare, and enters it in a ledger. It calls no server, so the
// manager's rules can also be run on files.
package translate

import "fmt"

// Problem is why an object is not Ready. Its message names the cause and the remedy, and holds no
// time or counter, so that an unchanged problem needs no write.
type Problem struct {
	Reason  string
	Message string
	// Stalled is true when only a person can mend it.
	Stalled bool
	// Field is the one to correct, such as spec.url. It may be empty.
	Field string
}

func (p *Problem) at(field string) *Problem {
	p.Field = field
	return p
}

func (p *Problem) Error() string { return p.Message }

// Stalled returns a problem that needs a person.
func Stalled(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...), Stalled: true}
}

// Waiting returns a problem that may pass by itself.
func Waiting(reason, format string, args ...any) *Problem {
	return &Problem{Reason: reason, Message: fmt.Sprintf(format, args...)}
}
