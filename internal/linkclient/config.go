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

// LoadConfig finds the API server and the default namespace for a server's --kubeconfig.
// It also has Kubernetes' libraries write to its log.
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
	config.QPS = -1 // The API server's own fairness sets the pace.
	return config, namespace, nil
}
