package cli

import (
	"fmt"
	"os"
	"time"
)

// progress is a line on standard error that is written over.
type progress struct {
	shown bool
	next  time.Time
}

const clearLine = "\r\x1b[K"

func (p *progress) show(format string, done, total int) {
	if p.shown && time.Now().After(p.next) {
		p.next = time.Now().Add(100 * time.Millisecond)
		fmt.Fprintf(os.Stderr, clearLine+format, done, total)
	}
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(os.Stderr, clearLine)
	}
}

func (p *progress) say(format string, args ...any) {
	p.clear()
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
