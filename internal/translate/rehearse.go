package translate

import (
	"crypto/sha256"
	"fmt"
	"time"

	"shortlink.dev/shortlink/internal/ledger"
)

// StandInCode starts what Rehearse gives a link in place of a generated code. No real path can hold it.
const StandInCode = "?"

// Rehearse is Apply for those who only ask what the manager would say, and so can draw no code.
func (d *Domains) Rehearse(book *ledger.Ledger, l Link, now time.Time) Outcome {
	l.NewCode = fmt.Sprintf("%s%.8x", StandInCode, sha256.Sum256([]byte(l.ID())))
	return d.Apply(book, l, now)
}
