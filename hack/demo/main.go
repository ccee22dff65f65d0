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
	"shortlink.dev/shortlink/test/rig/oidc"
)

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

	fmt.Println("Starting kube-apiserver, etcd, Redis, the manager, a redirector, the REST API and the console...")
	port := portOr(8080)
	base := fmt.Sprintf("http://localhost:%d", port)
	redis := r.StartRedis()
	cluster := r.StartCluster()
	r.StartManager(cluster, redis.URL(), "--base-url", base)
	r.StartRedirectorAt(rig.Loopback(port), redis.URL()).AwaitReady()
	api := r.StartAPI(cluster)
	header := r.WriteFile("authorization", "Authorization: Bearer "+cluster.NewToken("default", "get", "list", "create", "delete"))
	rig.Run(cluster.Kubectl("apply", "-k", rig.Path("config", "samples")))
	provider := oidc.Start(r, rig.Loopback(rig.FreePort()), accounts...)
	console := r.StartConsole(cluster, rig.Loopback(portOr(8090)), redis.URL(), provider.Flags()...)
	goBase := fmt.Sprintf("http://go.localhost:%d", port)
	foundCompany(cluster, goBase, console.URL)
	makeUpClicks(redis)
	console.AwaitReady()

	kubectl := quote(rig.Tool("kubectl")) + " --kubeconfig " + quote(cluster.Kubeconfig)
	fmt.Printf("\nOpen the console at %s and sign in as anyone. Then try a mistyped link: %s/hanbook\n", console.URL, goBase)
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

// portOr returns the preferred port, or another if that is taken.
func portOr(preferredPort int) int {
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
