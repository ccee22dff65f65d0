// The demo runs a whole installation on loopback until it is interrupted.
package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"shortlink.dev/shortlink/test/rig"
)

const preferredPort = 8080

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	r := rig.New(rig.Path("bin"))
	defer r.Close()
	defer func() {
		// Ctrl-C also ends a kubectl that is under way, which is no failure.
		if cause := recover(); cause != nil && ctx.Err() == nil {
			panic(fmt.Sprintf("%v\n%s", cause, r.Logs(10)))
		}
	}()

	fmt.Println("Starting kube-apiserver, etcd, Redis, the manager, a redirector and the REST API...")
	port := publicPort()
	base := fmt.Sprintf("http://localhost:%d", port)
	redis, cluster := r.StartRedis(), r.StartCluster()
	r.StartManager(cluster, redis.URL(), "--base-url", base)
	r.StartRedirectorAt(rig.Loopback(port), redis.URL()).AwaitReady()
	api := r.StartAPI(cluster)
	header := r.WriteFile("authorization", "Authorization: Bearer "+cluster.NewToken("default", "get", "list", "create", "delete"))
	rig.Run(cluster.Kubectl("apply", "-k", rig.Path("config", "samples")))
	rig.Run(cluster.Kubectl("wait", "shortlinks", "--all", "--for=condition=Ready"))

	kubectl := quote(rig.Tool("kubectl")) + " --kubeconfig " + quote(cluster.Kubeconfig)
	fmt.Printf("\n%s\nTry these in another terminal:\n\n", rig.Run(cluster.Kubectl("get", "shortlinks")))
	fmt.Printf("  curl -i %s/docs\n", base)
	fmt.Printf("  %s get shortlinks\n", kubectl)
	fmt.Printf("  %s --kubeconfig %s stats\n", quote(rig.Path("bin", "kubectl-shortlink")), quote(cluster.Kubeconfig))
	fmt.Printf("  curl -H @%s -d '{\"url\": \"https://example.com/page\"}' http://%s/api/v1/shorten\n", quote(header), api.Addr)
	fmt.Printf("\nThe API's reference is at http://%s/swagger/index.html\n", api.Addr)
	fmt.Printf("Ctrl-C stops everything. Logs are in %s until then.\n", r.Dir)
	<-ctx.Done()
	fmt.Println("\nStopping...")
}

func publicPort() int {
	listener, err := net.Listen("tcp", fmt.Sprintf("localhost:%d", preferredPort))
	if err != nil {
		return rig.FreePort()
	}
	rig.Check(listener.Close())
	return preferredPort
}

// quote makes a path safe to paste into a shell.
func quote(path string) string {
	if !strings.ContainsAny(path, " '\"$&()*;<>?[\\`|!#") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
