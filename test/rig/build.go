package rig

import (
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// coverageDir is where the programs write their coverage counters. Only make coverage sets it.
var coverageDir = os.Getenv("SHORTLINK_COVERAGE_DIR")

// Build builds the product's programs and returns their folder. They are built like the running test, so they share
// its compiled packages: with the race detector only if the test has it, and with coverage if make coverage asks for it.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	name, args := "programs", []string{"build", "-C", root()}
	if raceDetector {
		// The detector makes bcrypt's cipher over ten times slower. On a busy machine, a single guess would then use up the redirector's
		// budget for passwords, and the next one would get 503. The cipher shares no memory between goroutines.
		name, args = name+"-race", append(args, "-race", "-gcflags=golang.org/x/crypto/blowfish=-race=false")
	}
	if coverageDir != "" {
		name, args = name+"-cover", append(args, "-cover", "-covermode=atomic")
		// Every program inherits this, including a plugin that a test starts without the rig.
		Check(os.Setenv("GOCOVERDIR", coverageDir))
	}
	folder := Path(".tools", name) + "/"
	// Suites run side by side, and one must not write a program that another is starting.
	lock := Must(os.Open(Path("Makefile")))
	defer func() { _ = lock.Close() }()
	Check(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX))
	Run(exec.Command("go", append(args, "-o", folder, "./cmd/...")...))
	return folder
})
