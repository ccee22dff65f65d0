package program

import "time"

var started = time.Now()

// Uptime reads the monotonic clock alone, at half the cost of time.Now.
func Uptime() time.Duration { return time.Since(started) }
