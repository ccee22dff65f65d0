package durable

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// These annotations on the Secret hold the id of a backup.
const (
	// RestoringAnnotation keeps every manager from taking an epoch, and so from publishing a partial table.
	RestoringAnnotation = "shortlink.dev/restoring"
	// RestoredAnnotation names the backup whose restore has finished.
	RestoredAnnotation = "shortlink.dev/restored-from"
)

const (
	probeKey      = "probe"
	probeInterval = 100 * time.Millisecond
	// probeTimeout gives a running manager two of its checks.
	probeTimeout = 2*secretCheckInterval + time.Second
)

// ErrRestoring means that the cluster may hold only a part of the installation.
var ErrRestoring = errors.New("a restore from a backup has not finished")

// StoredSecret is the manager's Secret as backup and restore see it. Each write fails if another has come between.
type StoredSecret struct {
	api    API
	secret *corev1.Secret
}

// ReadSecret reads the Secret, which need not exist.
func ReadSecret(ctx context.Context, api API) (*StoredSecret, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: api.Namespace, Name: SecretName}}
	if err := api.Reader.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading the Secret %s/%s: %w", api.Namespace, SecretName, err)
	}
	return &StoredSecret{api: api, secret: secret}, nil
}

// Exists reports whether the cluster has the Secret.
func (s *StoredSecret) Exists() bool { return s.secret.UID != "" }

// State returns what the Secret holds, without its origin.
func (s *StoredSecret) State() LeaderState { return decodeState(s.secret) }

// Restoring returns the id of the backup whose restore is unfinished, or "".
func (s *StoredSecret) Restoring() string { return s.secret.Annotations[RestoringAnnotation] }

// Restored returns the id of the backup that was last restored, or "".
func (s *StoredSecret) Restored() string { return s.secret.Annotations[RestoredAnnotation] }

// HasLeader reports whether a manager is publishing. A leader undoes any change to the Secret's data, so this adds a
// key and watches whether it stays. Unlike a look at the Lease, that needs neither leader election nor a correct clock.
func (s *StoredSecret) HasLeader(ctx context.Context) (bool, error) {
	if s.State().Epoch == 0 {
		return false, nil
	}
	s.secret.Data[probeKey] = []byte(rand.Text())
	if err := s.write(ctx); err != nil {
		return false, err
	}
	deadline := time.Now().Add(probeTimeout)
	undone := false
	err := wait.PollUntilContextCancel(ctx, probeInterval, false, func(ctx context.Context) (bool, error) {
		present, err := ReadSecret(ctx, s.api)
		undone = err == nil && present.secret.Data[probeKey] == nil
		return undone || time.Now().After(deadline), err
	})
	return undone, err
}

// BeginRestore writes the state from a backup, and holds managers back until FinishRestore.
func (s *StoredSecret) BeginRestore(ctx context.Context, backupID string, saved LeaderState) error {
	s.secret.Data = restoredState(s.State(), saved).encode()
	delete(s.secret.Annotations, RestoredAnnotation)
	metav1.SetMetaDataAnnotation(&s.secret.ObjectMeta, RestoringAnnotation, backupID)
	return s.write(ctx)
}

func restoredState(present, saved LeaderState) LeaderState {
	next := saved
	if present.Epoch != 0 {
		// A manager has claimed Redis under the present owner id. Redis is then not empty, so the next leader would not
		// replace the saved key, and could repeat the codes that were drawn with it after the backup.
		next.Owner, next.Key = present.Owner, present.Key
	}
	next.Epoch = max(present.Epoch, saved.Epoch) + 1 // This deposes a leader that was only paused.
	next.Ceilings = maps.Clone(present.Ceilings)
	for domain, ceiling := range saved.Ceilings {
		next.Ceilings[domain] = max(next.Ceilings[domain], ceiling)
	}
	return next
}

// FinishRestore lets managers publish.
func (s *StoredSecret) FinishRestore(ctx context.Context) error {
	metav1.SetMetaDataAnnotation(&s.secret.ObjectMeta, RestoredAnnotation, s.Restoring())
	delete(s.secret.Annotations, RestoringAnnotation)
	return s.write(ctx)
}

func (s *StoredSecret) write(ctx context.Context) (err error) {
	if s.Exists() {
		err = s.api.Writer.Update(ctx, s.secret)
	} else {
		err = s.api.Writer.Create(ctx, s.secret)
	}
	switch {
	case apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err):
		return fmt.Errorf("a manager or another restore has just changed the Secret %s/%s: stop it, and try again", s.api.Namespace, SecretName)
	case err != nil:
		return fmt.Errorf("writing the Secret %s/%s: %w", s.api.Namespace, SecretName, err)
	}
	return nil
}
