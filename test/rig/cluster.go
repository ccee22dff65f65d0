package rig

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Cluster is a kube-apiserver and its etcd, with the CRDs installed.
type Cluster struct {
	Client     client.WithWatch
	Config     *rest.Config
	Kubeconfig string
	// CacheDir keeps kubectl out of the user's own cache.
	CacheDir string
	Env      *envtest.Environment
}

// StartCluster starts a cluster that runs no pods.
func (r *Rig) StartCluster() *Cluster { return r.StartClusterWith(Path("config", "crd", "bases")) }

// StartClusterWith is StartCluster with the CRDs in another folder, such as those of an earlier release.
// Each flag is for the API server, as NAME=VALUE.
func (r *Rig) StartClusterWith(crds string, flags ...string) *Cluster {
	log.SetLogger(logr.Discard())
	env := &envtest.Environment{
		BinaryAssetsDirectory:    filepath.Dir(Tool("kube-apiserver")),
		CRDDirectoryPaths:        []string{crds},
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  5 * time.Second,
	}
	api := env.ControlPlane.GetAPIServer()
	api.Address = "127.0.0.1"
	api.Port = strconv.Itoa(FreePort())
	api.CertDir = Must(os.MkdirTemp(r.Dir, "certs-")) // Our own, so that it outlasts a restart.
	// Without this, an open watch holds up the server's stop for 20 s.
	api.Configure().Set("shutdown-watch-termination-grace-period", "1s")
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag, "=")
		api.Configure().Set(name, value)
	}
	r.Defer(func() { _ = env.Stop() })
	c := &Cluster{Config: Must(env.Start()), Env: env}
	c.Config.QPS = -1
	c.Client = NewClient(c.Config)
	c.CacheDir = Must(os.MkdirTemp(r.Dir, "cluster-"))
	c.Kubeconfig = filepath.Join(c.CacheDir, "kubeconfig")
	Check(os.WriteFile(c.Kubeconfig, env.KubeConfig, 0o600))
	return c
}

// WithoutAPIServer runs a function while the API server is down. The server starts again even if the function fails, because
// later tests may share it.
func (c *Cluster) WithoutAPIServer(during func()) {
	api := c.Env.ControlPlane.APIServer
	// A graceful stop sometimes hangs. envtest then kills the server and returns an error, so check the port instead.
	_ = api.Stop()
	Await("the API server to stop", func() error {
		conn, err := net.Dial("tcp", api.HostPort())
		if err != nil {
			return nil
		}
		return errors.Join(errors.New("it still accepts connections"), conn.Close())
	})
	defer func() {
		Check(api.Start())
		Await("the API server to list links", func() error { return c.Client.List(context.Background(), &v1alpha1.ShortLinkList{}) })
	}()
	during()
}

// NewClient returns an uncached client that knows our types.
func NewClient(config *rest.Config) client.WithWatch {
	scheme := runtime.NewScheme()
	Check(clientgoscheme.AddToScheme(scheme))
	Check(v1alpha1.AddToScheme(scheme))
	return Must(client.NewWithWatch(config, client.Options{Scheme: scheme}))
}

// NewNamespace creates a namespace with a name of its own.
func (c *Cluster) NewNamespace() string {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "team-"}}
	Check(c.Client.Create(context.Background(), namespace))
	return namespace.Name
}

// NewToken returns the token of a new service account that may do these things to a namespace's links.
func (c *Cluster) NewToken(namespace string, verbs ...string) string {
	ctx := context.Background()
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "caller-"}}
	Check(c.Client.Create(ctx, account))
	if named := (metav1.ObjectMeta{Namespace: namespace, Name: account.Name}); len(verbs) > 0 {
		Check(c.Client.Create(ctx, &rbacv1.Role{ObjectMeta: named, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{v1alpha1.GroupVersion.Group}, Resources: []string{"shortlinks", "shortlinksets"}, Verbs: verbs},
		}}))
		Check(c.Client.Create(ctx, &rbacv1.RoleBinding{
			ObjectMeta: named,
			RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: account.Name},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: namespace, Name: account.Name}},
		}))
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	Check(c.Client.SubResource("token").Create(ctx, account, request))
	return request.Status.Token
}

// Kubectl returns a command for the real kubectl.
func (c *Cluster) Kubectl(args ...string) *exec.Cmd {
	return exec.Command(Path(".tools", "bin", "kubectl"), append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", c.CacheDir}, args...)...)
}

// StatusWrites counts the writes to ShortLinks' statuses that the API server has been sent, failed ones too.
func (c *Cluster) StatusWrites() int { return c.statusWrites("shortlinks") }

func (c *Cluster) statusWrites(resource string, labels ...string) int {
	return int(c.Metrics().Sum("apiserver_request_total", append(labels, `resource="`+resource+`"`, `subresource="status"`)...))
}

// Metrics returns the API server's.
func (c *Cluster) Metrics() Metrics {
	server := Must(kubernetes.NewForConfig(c.Config)).RESTClient()
	return Metrics(Must(server.Get().AbsPath("/metrics").DoRaw(context.Background())))
}
