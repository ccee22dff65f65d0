package program

import (
	"os"
	"runtime/debug"
)

// SetGCPercent sets how far the heap grows between collections, unless the user has set GOGC.
func SetGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
