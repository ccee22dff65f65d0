package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// These are the bounds of a ShortLinkSpec that programs need to know. The markers on its fields have the same numbers.
const (
	MaxAliases     = 32
	MaxPatterns    = 20
	MaxRules       = 20
	MaxTags        = 20
	MaxTagLength   = 64
	MaxPriorClicks = 1_000_000_000_000
)

// ShortLinkSpec describes a link's target and the paths that redirect to it. Exactly one of url and targetRef must be set.
// +kubebuilder:validation:XValidation:rule=`has(self.url) != has(self.targetRef)`,message="set exactly one of url and targetRef"
// +kubebuilder:validation:XValidation:rule=`!has(self.startsAt) || !has(self.expiresAt) || self.startsAt < self.expiresAt`,message="startsAt must be before expiresAt"
// +kubebuilder:validation:XValidation:rule=`(has(self.url) ? size(bytes(self.url)) : 0) + (has(self.subpathURL) ? size(bytes(self.subpathURL)) : 0) + (has(self.fallbackURL) ? size(bytes(self.fallbackURL)) : 0) + (has(self.rules) ? self.rules.map(r, size(bytes(r.url))).sum() : 0) <= 65536 || oldSelf.hasValue() && (has(self.url) ? size(bytes(self.url)) : 0) + (has(self.subpathURL) ? size(bytes(self.subpathURL)) : 0) + (has(self.fallbackURL) ? size(bytes(self.fallbackURL)) : 0) + (has(self.rules) ? self.rules.map(r, size(bytes(r.url))).sum() : 0) <= (has(oldSelf.value().url) ? size(bytes(oldSelf.value().url)) : 0) + (has(oldSelf.value().subpathURL) ? size(bytes(oldSelf.value().subpathURL)) : 0) + (has(oldSelf.value().fallbackURL) ? size(bytes(oldSelf.value().fallbackURL)) : 0) + (has(oldSelf.value().rules) ? oldSelf.value().rules.map(r, size(bytes(r.url))).sum() : 0)`,optionalOldSelf=true,message="the link's addresses together may have at most 65536 bytes: shorten them"
// +kubebuilder:validation:XValidation:rule=`!has(self.passwordHash) || self.passwordHash.matches(r'^\$2[aby]\$(0[4-9]|1[0-2])\$[./A-Za-z0-9]{53}$')`,fieldPath=".passwordHash",message="must be a bcrypt hash with a cost of 4 to 12, such as htpasswd -nB writes after the colon, and not the password itself"
type ShortLinkSpec struct {
	// URL is the target to which visitors are redirected, exactly as written. It starts with a scheme and has up to 16,384
	// characters. Changing it does not change the link's code.
	// +optional
	URL URL `json:"url,omitempty"`

	// TargetRef takes the target's host from an Ingress or HTTPRoute in the link's namespace. Set it instead of url.
	// +optional
	TargetRef *TargetRef `json:"targetRef,omitempty"`

	// Slug is a custom path that works in addition to the code, such as "docs" or "oncall/web". It is case-insensitive, may be
	// in any script, and has up to 128 characters. The first link that asks for a slug gets it.
	// +optional
	Slug Path `json:"slug,omitempty"`

	// Aliases are up to 32 additional slugs. When you rename a slug, list the old slug here to keep it working.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	Aliases []Path `json:"aliases,omitempty"`

	// Code pins the link's code, as clusterIP pins a Service's address. It is case-sensitive. Normally you leave it out and the
	// manager generates a code. Copy status.code here to keep that code in Git.
	// +optional
	Code Path `json:"code,omitempty"`

	// DomainRef names the link's ShortLinkDomain. The default is "default". If you change it, the link keeps its code, and its
	// paths in the old domain are retired: they answer 410 and other namespaces cannot take them.
	// +optional
	DomainRef *DomainRef `json:"domainRef,omitempty"`

	// Description says what the link is for, in up to 1,024 characters. Visitors see it on the preview page.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Description string `json:"description,omitempty"`

	// RedirectStatus is the HTTP status of the redirect: 301, 302, 303, 307 or 308. The default is 302. With 307 or 308, methods
	// other than GET and HEAD are redirected too.
	// +optional
	// +kubebuilder:validation:Enum=301;302;303;307;308
	RedirectStatus int32 `json:"redirectStatus,omitempty"`

	// ForwardQuery appends the request's query string to the target. It is off by default, because an added parameter breaks a
	// signed URL.
	// +optional
	ForwardQuery bool `json:"forwardQuery,omitempty"`

	// QueryConflict decides which value is kept when forwardQuery is on and the target and the request have the same parameter:
	// KeepTarget (the default), KeepVisitor or KeepBoth.
	// +optional
	// +kubebuilder:validation:Enum=KeepTarget;KeepVisitor;KeepBoth
	QueryConflict string `json:"queryConflict,omitempty"`

	// AddQuery has up to 20 query parameters, such as utm_source, that are added to each of the link's http and https URLs,
	// unless that URL already has the parameter. Write them unescaped, because they are percent-encoded for you. Each key and
	// value has up to 256 characters.
	// +optional
	// +kubebuilder:validation:MaxProperties=20
	// +kubebuilder:validation:XValidation:rule=`self.all(key, key != '' && size(key) <= 256 && size(self[key]) <= 256)`,message="each key must have 1 to 256 characters, and each value at most 256"
	AddQuery map[string]string `json:"addQuery,omitempty"`

	// SubpathURL is the target for paths below the link's own paths. {path} is replaced by the rest of the path. For example,
	// with the slug "pr", https://example.com/pull/{path} redirects /pr/123 to /pull/123. By default, such paths answer 404.
	// +optional
	SubpathURL URL `json:"subpathURL,omitempty"`

	// Patterns give some of the paths below the link's own paths their own targets. The first of up to 20 patterns that matches
	// is used. If no pattern matches, subpathURL is used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Patterns []Pattern `json:"patterns,omitempty"`

	// StartsAt is when the link starts to redirect, in RFC 3339 with a time zone. Until then the link answers 404.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	StartsAt *metav1.Time `json:"startsAt,omitempty"`

	// ExpiresAt is when the link expires, in RFC 3339 with a time zone, such as "2030-06-01T10:00:00+03:00". By default, the
	// link never expires.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// MaxClicks stops the link after this many clicks in total, including clicks from before the limit was set. Each click on
	// such a link needs Redis. Visitors must press a button first, because mail scanners would otherwise use up the clicks.
	// Known HTTP tools, such as curl, are redirected at once.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000
	MaxClicks int64 `json:"maxClicks,omitempty"`

	// SkipConfirmation redirects browsers at once on a link with maxClicks, without showing the button. A mail scanner that
	// looks like a browser then uses up a click.
	// +optional
	SkipConfirmation bool `json:"skipConfirmation,omitempty"`

	// PasswordHash makes visitors enter a password before they are redirected. It is a bcrypt hash with a cost of 4 to 12. Use
	// kubectl shortlink create --password, or the text that htpasswd -B writes after the colon.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	PasswordHash string `json:"passwordHash,omitempty"`

	// Disabled turns the link off. The link keeps its paths.
	// +optional
	Disabled bool `json:"disabled,omitempty"`

	// FallbackURL is the target that is used while the link is expired, used up or disabled. By default, such a link answers 410
	// Gone.
	// +optional
	FallbackURL URL `json:"fallbackURL,omitempty"`

	// Rules redirect some visitors to other targets. The first of up to 20 rules whose conditions all match is used. If no rule
	// matches, the link's own target is used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:XValidation:rule=`self.all(a, !has(a.name) || self.exists_one(b, has(b.name) && b.name == a.name))`,message="each rule's name must be unique within the link"
	Rules []Rule `json:"rules,omitempty"`

	// Tags are up to 20 keywords for finding and grouping links.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=20
	Tags []Tag `json:"tags,omitempty"`

	// Unlisted hides the link from the console's directory, if the domain is listed.
	// +optional
	Unlisted bool `json:"unlisted,omitempty"`

	// PriorClicks is the number of clicks that the link had in another shortener. They are included in status.clicks, but do not
	// count toward maxClicks.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000000
	PriorClicks int64 `json:"priorClicks,omitempty"`

	// MovedTo names another link that may take over this link's paths and clicks, with no downtime. The other link takes only
	// the paths that it asks for. Use this to rename a link or to move it to another namespace. Delete this link once the other
	// link is Ready.
	// +optional
	MovedTo *LinkRef `json:"movedTo,omitempty"`
}

// ShortLinkStatus describes what is published. The manager also uses it to refill Redis.
type ShortLinkStatus struct {
	// Code is the link's case-sensitive code. It changes only when spec.code asks for a different code.
	// +optional
	Code string `json:"code,omitempty"`

	// ShortURL is the URL to share. It uses the slug if the link holds it, and otherwise the code.
	// +optional
	ShortURL string `json:"shortURL,omitempty"`

	// TargetURL is the target that is being served. It is empty while the link is not served. If the domain rejects an edit, it
	// stays at the last target that was allowed.
	// +optional
	TargetURL string `json:"targetURL,omitempty"`

	// History lists the changes that affected the link's responses, latest first. It keeps up to 10 changes, within 8 KiB.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	History []HistoryEntry `json:"history,omitempty"`

	// Digests has a hash of each option that is served. The manager uses it to find out which options an edit changed.
	// +optional
	Digests string `json:"digests,omitempty"`

	// Paths are the paths that the link holds: first its code, and then its slugs.
	// +optional
	// +listType=atomic
	Paths []string `json:"paths,omitempty"`

	// Subpaths is true if the link also holds every path below its own paths, because it has a subpathURL or patterns.
	// +optional
	Subpaths bool `json:"subpaths,omitempty"`

	// Domain is the domain in which the link holds its paths.
	// +optional
	Domain string `json:"domain,omitempty"`

	// WaitingFor lists the paths of other namespaces that conflict with this link. It prevents this link from taking those paths
	// even if the manager loses every other record of them.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=34
	WaitingFor []AwaitedPath `json:"waitingFor,omitempty"`

	// Clicks is the number of times that people have followed the link, plus spec.priorClicks. HEAD requests, prefetches and
	// crawlers are not counted.
	// +optional
	// +kubebuilder:default=0
	Clicks int64 `json:"clicks,omitempty"`

	// Traffic breaks the clicks down by date, country, path, platform, referrer and rule.
	// +optional
	Traffic Traffic `json:"traffic,omitzero"`

	Observed `json:",inline"`
}

// HistoryEntry is one change that affected a link's responses.
type HistoryEntry struct {
	// URL is the link's target before the change.
	URL string `json:"url"`

	// Until is when the change took effect.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$`
	Until metav1.Time `json:"until"`

	// By is who made the change. A bare email address always belongs to a person who was signed in to the console. Any other
	// value is either a field manager, whose name the client chooses, or the object that a targetRef names.
	// +optional
	By string `json:"by,omitempty"`

	// Changed lists the fields whose served values changed, such as spec.url or spec.rules.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Changed []string `json:"changed,omitempty"`
}

// ShortLink is a short URL that redirects to a longer one. A link is identified by its namespace and name, so it gets the
// same code if you delete it and apply it again.
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"helm.sh/resource-policy=keep","argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:shortName=sl
// +kubebuilder:selectablefield:JSONPath=`.status.code`
// +kubebuilder:selectablefield:JSONPath=`.status.domain`
// +kubebuilder:selectablefield:JSONPath=`.spec.slug`
// +kubebuilder:printcolumn:name="Short URL",type=string,JSONPath=`.status.shortURL`
// +kubebuilder:printcolumn:name="Target",type=string,JSONPath=`.status.targetURL`
// +kubebuilder:printcolumn:name="Clicks",type=integer,JSONPath=`.status.clicks`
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
