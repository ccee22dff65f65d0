package linkclient

import (
	"fmt"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// LoadConfig loads the API server's address and the default namespace from a server's --kubeconfig flag. It also sends the
// Kubernetes libraries' logs to the default logger.
func LoadConfig(kubeconfig string) (config *rest.Config, namespace string, err error) {
	log.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	klog.SetSlogLogger(slog.Default())
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = kubeconfig
	cluster := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{})
	config, err = cluster.ClientConfig()
	if err == nil {
		namespace, _, err = cluster.Namespace()
	}
	if err != nil {
		return nil, "", fmt.Errorf("--kubeconfig: %w", err)
	}
	config.QPS = -1 // Leave rate limiting to the API server's priority and fairness.
	// Within a cluster, compressing a long list takes more time than it saves.
	config.DisableCompression = true
	return config, namespace, nil
}
