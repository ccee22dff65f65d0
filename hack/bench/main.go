// The benchmark runs the real programs beside their baselines. docs/performance.md gives its method.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

var (
	rounds   = flag.Int("rounds", 11, "how often to measure each figure; the slow ones stop at 3 or 5")
	duration = flag.Duration("duration", 5*time.Second, "how long each round of wrk lasts")
	only     = flag.String("only", "", "run only the parts whose names match")
)

var parts = []struct {
	name string
	run  func(*rig.Rig)
}{
	{"redirects", benchRedirects},
	{"features", benchFeatures},
	{"patterns", benchPatterns},
	{"sites", benchSites},
	{"events", benchEvents},
	{"load", benchLoad},
	{"propagation", benchPropagation},
	{"regions", benchRegions},
	{"connections", benchConnections},
	{"clicks", benchClicks},
	{"creates", benchCreates},
	{"restart", benchRestart},
	{"floods", benchFloods},
	{"fairness", benchFairness},
	{"paused", benchPausedRedirector},
	{"large", benchLargeLinks},
	{"import", benchImport},
	{"million", benchMillion},
	{"backup", benchBackup},
	{"console", benchConsole},
	{"upload", benchUpload},
	{"overview", benchOverview},
	{"namespaces", benchNamespaces},
	{"scripts", benchScripts},
}

func main() {
	flag.Parse()
	if runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		quit("The benchmark needs Linux and two cores.")
	}
	for _, program := range []string{"nginx", "wrk", "taskset"} {
		if _, err := exec.LookPath(program); err != nil {
			quit("The benchmark needs " + program + " on PATH. On Debian: apt-get install nginx-light wrk util-linux, and add /usr/sbin to PATH.")
		}
	}
	chosen := regexp.MustCompile(*only)
	fmt.Println("Each figure is the median (least - most) of its rounds. A ratio is taken within each round.")
	for _, part := range parts {
		if chosen.MatchString(part.name) {
			fmt.Printf("\n== %s\n", part.name)
			runPart(part.run)
		}
	}
}

func runPart(run func(*rig.Rig)) {
	r := rig.New(rig.Path("bin"))
	defer r.Close()
	run(r)
	rig.Check(r.Faults())
}

// quit skips all clean-up. A part must panic instead, so that its servers are stopped.
func quit(message string) {
	fmt.Fprintln(os.Stderr, message)
	os.Exit(1)
}
