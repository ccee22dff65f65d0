package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

// setsInstallation is all the programs, unpinned, with links that came from an export.
type setsInstallation struct {
	*rig.Rig
	redis      *rig.Redis
	cluster    *rig.Cluster
	manager    *rig.Manager
	redirector *rig.Redirector
}

func installForSets(r *rig.Rig) *setsInstallation {
	in := &setsInstallation{Rig: r, redis: r.StartRedis(), cluster: r.StartCluster()}
	in.manager = r.StartManager(in.cluster, in.redis.URL())
	in.redirector = r.StartRedirector(in.redis.URL()).AwaitReady()
	return in
}

func keywordOf(i int) string { return fmt.Sprintf("k%06x", i*7919%(1<<24)) }

func (in *setsInstallation) plugin(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(in.Programs, "kubectl-shortlink"), append(args, "--kubeconfig", in.cluster.Kubeconfig, "-n", "default")...)
}

// manifests is the file to which moveIn writes the sets.
func (in *setsInstallation) manifests() string { return filepath.Join(in.Dir, "sets.yaml") }

// moveIn does what docs/guides/moving-from-a-shortener.md says, and returns the seconds that each step has ended at.
func (in *setsInstallation) moveIn(rows int) (imported, applied, served float64) {
	var export strings.Builder
	export.WriteString("keyword,url\n")
	for i := range rows {
		fmt.Fprintf(&export, "%s,%s\n", keywordOf(i), targetOf(i))
	}
	importing := in.plugin("import", "--sets", in.WriteFile("export.csv", export.String()))
	manifests := in.manifests()
	importing.Stdout = rig.Must(os.Create(manifests))
	started := time.Now()
	rig.Check(importing.Run())
	imported = time.Since(started).Seconds()
	rig.Run(in.cluster.Kubectl("apply", "-f", manifests))
	applied = time.Since(started).Seconds()
	rig.Run(in.plugin("wait", "--timeout=20m"))
	served = time.Since(started).Seconds()
	for i := 0; i < rows; i += rows / 1000 {
		if reply := in.redirector.Head(keywordOf(i)); reply.Location != targetOf(i) {
			panic(fmt.Sprintf("The set is Ready, but row %d answers %d.", i, reply.Status))
		}
	}
	return imported, applied, served
}

func benchImport(*rig.Rig) {
	var imported, applied, served series
	count := min(*rounds, 3)
	for round := range count {
		runPart(func(r *rig.Rig) {
			in := installForSets(r)
			first, second, third := in.moveIn(100_000)
			imported.add(first)
			applied.add(second)
			served.add(third)
			if round == count-1 {
				in.timeCommands(100_000)
			}
		})
	}
	show("100,000 rows: imported after, s", imported)
	show("applied after, s", applied)
	show("all served after, s", served)
}

// timeCommands runs each of the plugin's commands once, among the entries that moveIn has made.
func (in *setsInstallation) timeCommands(entries int) {
	for _, args := range [][]string{
		{"expand", keywordOf(7)}, {"create", targetOf(0), "--slug=timed", "--dry-run=server"}, {"create", targetOf(0), "--slug=timed"},
		{"expand", "timed"}, {"stats"}, {"export"}, {"check", "sets.yaml"},
	} {
		command := in.plugin(args...)
		command.Dir = in.Dir
		started := time.Now()
		rig.Check(command.Run())
		show(fmt.Sprintf("among %d entries, kubectl shortlink %v, s", entries, args), series{time.Since(started).Seconds()})
	}
}
