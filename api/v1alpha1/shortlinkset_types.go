package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MaxSetEntries is the maximum number of entries in one ShortLinkSet.
const MaxSetEntries = 5000

// ShortLinkSetSpec describes many links and patterns in one domain.
type ShortLinkSetSpec struct {
	// DomainRef names the set's ShortLinkDomain. The default is "default".
	// +optional
	DomainRef *DomainRef `json:"domainRef,omitempty"`

	// Defaults are options that apply to every entry that does not set them itself.
	// +optional
	Defaults EntryOptions `json:"defaults,omitzero"`

	// Links are the set's entries, up to 5,000. Codes and slugs take precedence over patterns, and patterns are tried in order.
	// A mistake in one entry does not block the others.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=5000
	Links []Entry `json:"links,omitempty"`
}

// ShortLinkSetStatus describes what is published. The manager also uses it to refill Redis.
type ShortLinkSetStatus struct {
	// Total is the number of entries.
	// +optional
	Total int32 `json:"total"`

	// Served is the number of entries that visitors can reach. A served entry may still have a problem.
	// +optional
	Served int32 `json:"served"`

	// Clicks is the sum of the entries' clicks, including their priorClicks.
	// +optional
	Clicks int64 `json:"clicks"`

	// Domain is the domain in which the entries hold their paths.
	// +optional
	Domain string `json:"domain,omitempty"`

	// BaseURL is the start of the entries' short URLs.
	// +optional
	BaseURL string `json:"baseURL,omitempty"`

	// WaitingFor lists the first paths of other namespaces that conflict with the set's entries.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=34
	WaitingFor []AwaitedPath `json:"waitingFor,omitempty"`

	// Entries stores each entry's clicks, its last click and the paths that it could not get, in a packed format of a few bytes
	// for each entry. It is empty while there is nothing to store. Use kubectl shortlink stats to read it.
	// +optional
	Entries []byte `json:"entries,omitempty"`

	// EntryKeys has a six-byte hash of each entry that has clicks, so that the entry keeps its total when the list changes or is
	// restored from a backup.
	// +optional
	EntryKeys []byte `json:"entryKeys,omitempty"`

	// Cursor identifies the last batch of clicks that these figures include, so that no batch is counted twice.
	// +optional
	Cursor string `json:"cursor,omitempty"`

	Observed `json:",inline"`
}

// ShortLinkSet holds up to 5,000 links and patterns, called entries, in one object. An entry is identified by its namespace,
// domain and path, so it can move from one set to another.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"helm.sh/resource-policy=keep","argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:shortName=sls
// +kubebuilder:selectablefield:JSONPath=`.status.domain`
// +kubebuilder:printcolumn:name="Domain",type=string,JSONPath=`.status.domain`
// +kubebuilder:printcolumn:name="Total",type=integer,JSONPath=`.status.total`
// +kubebuilder:printcolumn:name="Served",type=integer,JSONPath=`.status.served`
// +kubebuilder:printcolumn:name="Clicks",type=integer,JSONPath=`.status.clicks`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ShortLinkSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +required
	Spec ShortLinkSetSpec `json:"spec"`

	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ShortLinkSetStatus `json:"status,omitzero"`
}

// ShortLinkSetList is a list of ShortLinkSets.
// +kubebuilder:object:root=true
type ShortLinkSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ShortLinkSet `json:"items"`
}
