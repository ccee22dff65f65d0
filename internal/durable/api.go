// Package durable keeps in Kubernetes what must outlive both Redis and the manager.
package durable

import "sigs.k8s.io/controller-runtime/pkg/client"

// API reaches the manager's own namespace.
type API struct {
	// Reader is uncached.
	Reader    client.Reader
	Writer    client.Writer
	Namespace string
}
