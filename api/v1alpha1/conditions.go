package v1alpha1

// Condition types.
const (
	// ConditionReady is true when what the spec declares is published.
	ConditionReady = "Ready"
	// ConditionStalled is present, and true, when only a person can mend the object.
	ConditionStalled = "Stalled"
)

// Reasons for Ready=True.
const (
	ReasonPublished = "Published"
	ReasonExpired   = "Expired"
)

// Reasons for Ready=False that pass by themselves.
const (
	ReasonDomainNotFound   = "DomainNotFound"
	ReasonRedisUnavailable = "RedisUnavailable"
	ReasonRepairPending    = "RepairPending"
)

// Reasons for Stalled=True.
const (
	ReasonInvalidTarget      = "InvalidTarget"
	ReasonTargetNotAllowed   = "TargetNotAllowed"
	ReasonRedirectLoop       = "RedirectLoop"
	ReasonPathConflict       = "PathConflict"
	ReasonCodeSpaceExhausted = "CodeSpaceExhausted"
	ReasonOwnerMismatch      = "OwnerMismatch"
)
