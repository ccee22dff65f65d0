package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ShortLinkSpec says where a link leads and which paths lead there.
type ShortLinkSpec struct {
	// URL is where visitors are sent, exactly as written: up to 16,384 characters, starting with a scheme.
	// Changing it keeps the link's code.
	// +required
	URL URL `json:"url,omitempty"`

	// Slug is a chosen path that works beside the code, such as "docs" or "oncall/web". It may be in any
	// script, has up to 128 characters, and is matched ignoring case. The first link to ask for it holds it.
	// +optional
	Slug Path `json:"slug,omitempty"`

	// Aliases are up to 32 further slugs. After renaming a slug, list the old one here to keep it working.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	Aliases []Path `json:"aliases,omitempty"`

	// Code pins the link's code, as clusterIP pins a Service's address. It is case-sensitive. Normally it
	// is left out and one is generated; copy status.code here to keep that code in Git.
	// +optional
	Code Path `json:"code,omitempty"`

	// Description says what the link is for, in up to 1,024 characters.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description string `json:"description,omitempty"`

	// RedirectStatus is the HTTP status of the redirect: 301, 302, 307 or 308; 302 when left out.
	// 307 and 308 also redirect methods other than GET and HEAD.
	// +optional
	// +kubebuilder:validation:Enum=301;302;307;308
	RedirectStatus int32 `json:"redirectStatus,omitempty"`

	// ExpiresAt is when the link starts to answer 410 Gone, in RFC 3339 with a zone, such as
	// "2030-06-01T10:00:00+03:00". When left out, the link never expires.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`
}

// ShortLinkStatus says what is published. It is also the record from which Redis is refilled.
type ShortLinkStatus struct {
	// Code is the link's case-sensitive code. It changes only when spec.code asks for another.
	// +optional
	Code string `json:"code,omitempty"`

	// ShortURL is the address to share: by the slug if the link holds it, else by the code.
	// +optional
	ShortURL string `json:"shortURL,omitempty"`

	// TargetURL is where the link leads. It is empty while the link is not served.
	// +optional
	TargetURL string `json:"targetURL,omitempty"`

	// Paths are the paths that the link holds: its code, then its slugs.
	// +optional
	// +listType=atomic
	Paths []string `json:"paths,omitempty"`

	// ObservedGeneration is the generation that this status describes; -1 until the manager has seen the link.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions holds Ready, and Stalled as well when only a person can mend the link.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:XValidation:rule=`self.all(c, c.lastTransitionTime.getFullYear() > 0)`,message="lastTransitionTime must be an RFC 3339 time"
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// ShortLink is a short URL that redirects to a longer one. It is known by its namespace and name:
// deleted and applied again, it gets the same code.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sl
// +kubebuilder:selectablefield:JSONPath=`.status.code`
// +kubebuilder:printcolumn:name="Short URL",type=string,JSONPath=`.status.shortURL`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.status.targetURL`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Code",type=string,priority=1,JSONPath=`.status.code`
// +kubebuilder:printcolumn:name="Expires",type=string,priority=1,JSONPath=`.spec.expiresAt`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type ShortLink struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// +required
	Spec ShortLinkSpec `json:"spec"`

	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status ShortLinkStatus `json:"status,omitzero"`
}

// ShortLinkList is a list of ShortLinks.
// +kubebuilder:object:root=true
type ShortLinkList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ShortLink `json:"items"`
}
