package cli

import (
	"fmt"
	"os"
	"time"

	"shortlink.dev/shortlink/internal/backup"
)

// progress is a status line on standard error that each update overwrites.
type progress struct {
	shown bool
	next  time.Time
}

const clearLine = "\r\x1b[K"

func (p *progress) show(format string, args ...any) {
	if p.shown && time.Now().After(p.next) {
		p.next = time.Now().Add(100 * time.Millisecond)
		fmt.Fprintf(os.Stderr, clearLine+format, args...)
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

// loggedProgressInterval is the time between progress lines when they cannot be overwritten, as in a Job's log.
const loggedProgressInterval = 5 * time.Second

// observer reports on a backup or a restore. These can take minutes, so they show progress without a terminal too.
func (p *progress) observer(verb string) backup.Observer {
	return backup.Observer{
		Warn: func(message string) { p.say("warning: %s", message) },
		Progress: func(done, total int) {
			if total == 0 {
				p.showOrLog("objects %s: %d", verb, done)
			} else {
				p.showOrLog("objects %s: %d of %d", verb, done, total)
			}
		},
	}
}

// showOrLog is show, but without a terminal it prints a line at intervals. A command that ends within the first interval prints none.
func (p *progress) showOrLog(format string, args ...any) {
	switch {
	case p.shown:
		p.show(format, args...)
	case p.next.IsZero():
		p.next = time.Now().Add(loggedProgressInterval)
	case time.Now().After(p.next):
		p.next = time.Now().Add(loggedProgressInterval)
		p.say(format, args...)
	}
}
