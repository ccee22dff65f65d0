package controllers

import (
	"context"
	"crypto/rand"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// CreateRedisSecret makes the bundled Redis's passwords, unless they exist. No release owns the Secret,
// so upgrades and uninstalls leave it alone.
func CreateRedisSecret(ctx context.Context, config *rest.Config, namespace, name string) error {
	api, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	return client.IgnoreAlreadyExists(api.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		StringData: map[string]string{"manager-password": rand.Text(), "redirector-password": rand.Text()},
	}))
}
