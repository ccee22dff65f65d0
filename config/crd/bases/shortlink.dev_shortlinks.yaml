---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: shortlinks.shortlink.dev
spec:
  group: shortlink.dev
  names:
    kind: ShortLink
    listKind: ShortLinkList
    plural: shortlinks
    shortNames:
    - sl
    singular: shortlink
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.shortURL
      name: Short URL
      type: string
    - jsonPath: .status.targetURL
      name: Target
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.code
      name: Code
      priority: 1
      type: string
    - jsonPath: .spec.expiresAt
      name: Expires
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ShortLink is a short URL that redirects to a longer one. It is known by its namespace and name:
          deleted and applied again, it gets the same code.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ShortLinkSpec says where a link leads and which paths lead
              there.
            properties:
              aliases:
                description: Aliases are up to 32 further slugs. After renaming a
                  slug, list the old one here to keep it working.
                items:
                  description: Path is what follows the host in a short URL, without
                    the leading slash.
                  maxLength: 128
                  minLength: 1
                  type: string
                  x-kubernetes-validations:
                  - message: 'must not hold ?, #, %, a backslash or white space: write
                      the path alone, with no query and no percent-encoding'
                    rule: '!self.matches(r''[?#%\\\p{Cc}\p{Z}]'')'
                  - message: 'must not start or end with /, or have an empty, . or
                      .. segment: write it as in team/docs'
                    rule: '!self.matches(r''(^|/)\.{0,2}(/|$)'')'
                  - message: 'must not end in punctuation, + or .qr, which mean something
                      else after a short URL: end it with a letter or digit'
                    rule: '!self.matches(r''([.,;:!)\]>\x22\x27+]|\.[qQ][rR])$'')'
                  - message: 'robots.txt and favicon.ico are reserved: choose another
                      path'
                    rule: '!self.matches(r''^(?i:robots\.txt|favicon\.ico)$'')'
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              code:
                description: |-
                  Code pins the link's code, as clusterIP pins a Service's address. It is case-sensitive. Normally it
                  is left out and one is generated; copy status.code here to keep that code in Git.
                maxLength: 128
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: 'must not hold ?, #, %, a backslash or white space: write
                    the path alone, with no query and no percent-encoding'
                  rule: '!self.matches(r''[?#%\\\p{Cc}\p{Z}]'')'
                - message: 'must not start or end with /, or have an empty, . or ..
                    segment: write it as in team/docs'
                  rule: '!self.matches(r''(^|/)\.{0,2}(/|$)'')'
                - message: 'must not end in punctuation, + or .qr, which mean something
                    else after a short URL: end it with a letter or digit'
                  rule: '!self.matches(r''([.,;:!)\]>\x22\x27+]|\.[qQ][rR])$'')'
                - message: 'robots.txt and favicon.ico are reserved: choose another
                    path'
                  rule: '!self.matches(r''^(?i:robots\.txt|favicon\.ico)$'')'
              description:
                description: Description says what the link is for, in up to 1,024
                  characters.
                maxLength: 1024
                type: string
              expiresAt:
                description: |-
                  ExpiresAt is when the link starts to answer 410 Gone, in RFC 3339 with a zone, such as
                  "2030-06-01T10:00:00+03:00". When left out, the link never expires.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              redirectStatus:
                description: |-
                  RedirectStatus is the HTTP status of the redirect: 301, 302, 307 or 308; 302 when left out.
                  307 and 308 also redirect methods other than GET and HEAD.
                enum:
                - 301
                - 302
                - 307
                - 308
                format: int32
                type: integer
              slug:
                description: |-
                  Slug is a chosen path that works beside the code, such as "docs" or "oncall/web". It may be in any
                  script, has up to 128 characters, and is matched ignoring case. The first link to ask for it holds it.
                maxLength: 128
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: 'must not hold ?, #, %, a backslash or white space: write
                    the path alone, with no query and no percent-encoding'
                  rule: '!self.matches(r''[?#%\\\p{Cc}\p{Z}]'')'
                - message: 'must not start or end with /, or have an empty, . or ..
                    segment: write it as in team/docs'
                  rule: '!self.matches(r''(^|/)\.{0,2}(/|$)'')'
                - message: 'must not end in punctuation, + or .qr, which mean something
                    else after a short URL: end it with a letter or digit'
                  rule: '!self.matches(r''([.,;:!)\]>\x22\x27+]|\.[qQ][rR])$'')'
                - message: 'robots.txt and favicon.ico are reserved: choose another
                    path'
                  rule: '!self.matches(r''^(?i:robots\.txt|favicon\.ico)$'')'
              url:
                description: |-
                  URL is where visitors are sent, exactly as written: up to 16,384 characters, starting with a scheme.
                  Changing it keeps the link's code.
                maxLength: 16384
                type: string
                x-kubernetes-validations:
                - message: must start with a scheme, as in https://example.com/page
                  rule: self.matches('^[A-Za-z][A-Za-z0-9+.-]*:.')
                - message: 'must not be a script, data or file address: use https://'
                  rule: '!self.matches(''^(?i:javascript|vbscript|data|file|blob|about):'')'
                - message: 'must not hold a line break, tab or other control character,
                    or end in a space: write it on one line'
                  rule: '!self.matches(r''[\x00-\x1f\x7f]| $'')'
                - message: must have a host straight after ://, with no user name,
                    @, space or backslash in it
                  rule: '!self.matches(''^(?i:https?):'') || self.matches(r''^[^:]+://[^/?#@\\
                    ]+([/?#]|$)'')'
            required:
            - url
            type: object
          status:
            default:
              observedGeneration: -1
            description: ShortLinkStatus says what is published. It is also the record
              from which Redis is refilled.
            properties:
              code:
                description: Code is the link's case-sensitive code. It changes only
                  when spec.code asks for another.
                type: string
              conditions:
                description: Conditions holds Ready, and Stalled as well when only
                  a person can mend the link.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: lastTransitionTime must be an RFC 3339 time
                  rule: self.all(c, c.lastTransitionTime.getFullYear() > 0)
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes; -1 until the manager has seen the link.
                format: int64
                type: integer
              paths:
                description: 'Paths are the paths that the link holds: its code, then
                  its slugs.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
              shortURL:
                description: 'ShortURL is the address to share: by the slug if the
                  link holds it, else by the code.'
                type: string
              targetURL:
                description: TargetURL is where the link leads. It is empty while
                  the link is not served.
                type: string
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.code
    served: true
    storage: true
    subresources:
      status: {}
