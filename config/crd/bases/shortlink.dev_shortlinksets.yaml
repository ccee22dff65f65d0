---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: shortlinksets.shortlink.dev
spec:
  group: shortlink.dev
  names:
    kind: ShortLinkSet
    listKind: ShortLinkSetList
    plural: shortlinksets
    shortNames:
    - sls
    singular: shortlinkset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.domain
      name: Domain
      type: string
    - jsonPath: .status.total
      name: Total
      type: integer
    - jsonPath: .status.served
      name: Served
      type: integer
    - jsonPath: .status.clicks
      name: Clicks
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ShortLinkSet holds up to 5,000 links and patterns, called entries, in one object. An entry is identified by its namespace,
          domain and path, so it can move from one set to another.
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
            description: ShortLinkSetSpec describes many links and patterns in one
              domain.
            properties:
              defaults:
                description: Defaults are options that apply to every entry that does
                  not set them itself.
                properties:
                  addQuery:
                    additionalProperties:
                      type: string
                    description: |-
                      AddQuery has up to 20 query parameters that are added to each of the entry's http and https URLs, unless that URL already
                      has the parameter.
                    maxProperties: 20
                    type: object
                  disabled:
                    description: Disabled turns the entry off. The entry keeps its
                      paths.
                    type: boolean
                  expiresAt:
                    description: ExpiresAt is when the entry expires, in RFC 3339
                      with a time zone.
                    format: date-time
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  fallbackURL:
                    description: FallbackURL is the target that is used while the
                      entry is expired or disabled.
                    type: string
                  forwardQuery:
                    description: ForwardQuery appends the request's query string to
                      the target.
                    type: boolean
                  queryConflict:
                    description: |-
                      QueryConflict decides which value is kept when forwardQuery is on and the target and the request have the same parameter:
                      KeepTarget (the default), KeepVisitor or KeepBoth.
                    enum:
                    - KeepTarget
                    - KeepVisitor
                    - KeepBoth
                    type: string
                  redirectStatus:
                    description: 'RedirectStatus is the HTTP status of the redirect:
                      301, 302, 303, 307 or 308. The default is 302.'
                    enum:
                    - 301
                    - 302
                    - 303
                    - 307
                    - 308
                    format: int32
                    type: integer
                  startsAt:
                    description: StartsAt is when the entry starts to redirect, in
                      RFC 3339 with a time zone.
                    format: date-time
                    pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                    type: string
                  tags:
                    description: Tags are up to 20 keywords for finding and grouping
                      entries.
                    items:
                      description: Tag is a keyword for finding and grouping links.
                      maxLength: 64
                      minLength: 1
                      type: string
                    maxItems: 20
                    type: array
                    x-kubernetes-list-type: atomic
                  unlisted:
                    description: Unlisted hides the entry from the console's directory,
                      if the domain is listed.
                    type: boolean
                type: object
              domainRef:
                description: DomainRef names the set's ShortLinkDomain. The default
                  is "default".
                properties:
                  name:
                    description: Name is the name of the ShortLinkDomain.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              links:
                description: |-
                  Links are the set's entries, up to 5,000. Codes and slugs take precedence over patterns, and patterns are tried in order.
                  A mistake in one entry does not block the others.
                items:
                  description: |-
                    Entry is one link of a set. It has a code, a slug or both, or else a pattern. The manager, not the API server, validates
                    its paths and URLs, so that a mistake in one entry does not block the others.
                  properties:
                    addQuery:
                      additionalProperties:
                        type: string
                      description: |-
                        AddQuery has up to 20 query parameters that are added to each of the entry's http and https URLs, unless that URL already
                        has the parameter.
                      maxProperties: 20
                      type: object
                    aliases:
                      description: Aliases are up to 32 additional slugs.
                      items:
                        type: string
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    code:
                      description: Code is a case-sensitive path. Unlike a ShortLink,
                        an entry never gets a generated code.
                      type: string
                    description:
                      description: Description says what the entry is for, in up to
                        1,024 characters.
                      maxLength: 1024
                      type: string
                    disabled:
                      description: Disabled turns the entry off. The entry keeps its
                        paths.
                      type: boolean
                    expiresAt:
                      description: ExpiresAt is when the entry expires, in RFC 3339
                        with a time zone.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    fallbackURL:
                      description: FallbackURL is the target that is used while the
                        entry is expired or disabled.
                      type: string
                    forwardQuery:
                      description: ForwardQuery appends the request's query string
                        to the target.
                      type: boolean
                    goImport:
                      description: GoImport makes the entry a Go import path, by answering
                        the go command's ?go-get=1 requests.
                      properties:
                        prefix:
                          description: Prefix is the import path of the repository's
                            root, such as go.example.com/{repo}. It must be on one
                            of the domain's hosts.
                          type: string
                        repo:
                          description: Repo is the URL of the Git repository.
                          type: string
                        subdirectory:
                          description: Subdirectory is the module's folder in the
                            repository, if it is not at the root. It needs Go 1.25
                            or later.
                          type: string
                      required:
                      - prefix
                      - repo
                      type: object
                    pattern:
                      description: |-
                        Pattern matches many paths, such as /issue/{n}, and is used instead of a code or slug. The entry holds every path below
                        the pattern's leading literal segments. {name} matches text within one segment, {name...} matches any text, and
                        {name:EXPRESSION} matches an RE2 regular expression.
                      type: string
                    patterns:
                      description: |-
                        Patterns give some of the paths below the entry's code or slug their own targets. Up to 20 are tried in order, before
                        subpathURL.
                      items:
                        description: EntryPattern is like a ShortLink's Pattern, but
                          the manager validates it instead of the API server.
                        properties:
                          pattern:
                            description: Pattern is matched against the part of the
                              request's path that follows the entry's code or slug.
                            type: string
                          url:
                            description: URL is the target for matching requests.
                              Each {name} is replaced by the text that it captured.
                            type: string
                        required:
                        - pattern
                        - url
                        type: object
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    priorClicks:
                      description: PriorClicks is the number of clicks that the entry
                        had in another shortener. They are included in its total.
                      format: int64
                      maximum: 1000000000000
                      minimum: 0
                      type: integer
                    query:
                      additionalProperties:
                        type: string
                      description: |-
                        Query limits the entry to requests that have these parameters, such as id: "7". If several entries have the same path, the
                        entry with the most parameters is tried first. An entry with a query and no code or slug matches the root, as in /?p=7.
                      maxProperties: 8
                      type: object
                    queryConflict:
                      description: |-
                        QueryConflict decides which value is kept when forwardQuery is on and the target and the request have the same parameter:
                        KeepTarget (the default), KeepVisitor or KeepBoth.
                      enum:
                      - KeepTarget
                      - KeepVisitor
                      - KeepBoth
                      type: string
                    redirectStatus:
                      description: 'RedirectStatus is the HTTP status of the redirect:
                        301, 302, 303, 307 or 308. The default is 302.'
                      enum:
                      - 301
                      - 302
                      - 303
                      - 307
                      - 308
                      format: int32
                      type: integer
                    rules:
                      description: |-
                        Rules redirect some visitors to other targets. The first of up to 20 rules whose conditions all match is used. If no rule
                        matches, the entry's url is used.
                      items:
                        description: EntryRule is like a ShortLink's Rule, but the
                          manager validates it instead of the API server.
                        properties:
                          match:
                            description: Match has the rule's conditions. A request
                              must meet all of them.
                            minProperties: 1
                            properties:
                              country:
                                description: |-
                                  Country is the visitor's country as a two-letter ISO 3166 code, such as FR. Case is ignored.
                                  It matches no one unless the redirector has --country-header or --geoip-file.
                                maxLength: 2
                                pattern: ^[A-Za-z]{2}$
                                type: string
                              header:
                                description: Header matches a request that has this
                                  header with exactly this value.
                                properties:
                                  name:
                                    description: Name is the name of the header or
                                      parameter, in up to 128 characters.
                                    maxLength: 128
                                    minLength: 1
                                    type: string
                                  value:
                                    description: Value is the value that it must have,
                                      in up to 512 characters.
                                    maxLength: 512
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                              language:
                                description: Language is a language tag, such as de
                                  or pt-BR, that is compared with the first choice
                                  in Accept-Language.
                                maxLength: 35
                                pattern: ^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$
                                type: string
                              percent:
                                description: Percent makes an A/B split. The rule
                                  matches this percentage, from 0 to 100, of the requests
                                  that reach it.
                                format: int32
                                maximum: 100
                                minimum: 0
                                type: integer
                              platform:
                                description: Platform is iOS, Android or Desktop.
                                  It is detected from the User-Agent header.
                                enum:
                                - iOS
                                - Android
                                - Desktop
                                type: string
                              query:
                                description: Query matches a request that has this
                                  query parameter with exactly this value.
                                properties:
                                  name:
                                    description: Name is the name of the header or
                                      parameter, in up to 128 characters.
                                    maxLength: 128
                                    minLength: 1
                                    type: string
                                  value:
                                    description: Value is the value that it must have,
                                      in up to 512 characters.
                                    maxLength: 512
                                    type: string
                                required:
                                - name
                                - value
                                type: object
                            type: object
                          name:
                            description: |-
                              Name identifies the rule in statistics and click events: up to 32 lower-case letters, digits and hyphens.
                              A rule with no name is called rule-1, rule-2 and so on, by its position. Those names and "main" are reserved.
                            maxLength: 32
                            pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                            type: string
                          url:
                            description: URL is the target for matching requests.
                            type: string
                        required:
                        - match
                        - url
                        type: object
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    slug:
                      description: Slug is a case-insensitive path.
                      type: string
                    startsAt:
                      description: StartsAt is when the entry starts to redirect,
                        in RFC 3339 with a time zone.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                      type: string
                    subpathURL:
                      description: SubpathURL is the target for paths below the entry's
                        code or slug. {path} is replaced by the rest of the path.
                      type: string
                    tags:
                      description: Tags are up to 20 keywords for finding and grouping
                        entries.
                      items:
                        description: Tag is a keyword for finding and grouping links.
                        maxLength: 64
                        minLength: 1
                        type: string
                      maxItems: 20
                      type: array
                      x-kubernetes-list-type: atomic
                    unlisted:
                      description: Unlisted hides the entry from the console's directory,
                        if the domain is listed.
                      type: boolean
                    url:
                      description: URL is the target to which visitors are redirected.
                        With a pattern, each {name} is replaced by the text that it
                        captured.
                      type: string
                  type: object
                maxItems: 5000
                type: array
                x-kubernetes-list-type: atomic
            type: object
          status:
            default:
              observedGeneration: -1
            description: ShortLinkSetStatus describes what is published. The manager
              also uses it to refill Redis.
            properties:
              baseURL:
                description: BaseURL is the start of the entries' short URLs.
                type: string
              clicks:
                description: Clicks is the sum of the entries' clicks, including their
                  priorClicks.
                format: int64
                type: integer
              conditions:
                description: Conditions always has Ready. It also has Stalled when
                  a person must fix the object. A domain may also have RoutesAccepted.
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
              cursor:
                description: Cursor identifies the last batch of clicks that these
                  figures include, so that no batch is counted twice.
                type: string
              domain:
                description: Domain is the domain in which the entries hold their
                  paths.
                type: string
              entries:
                description: |-
                  Entries stores each entry's clicks, its last click and the paths that it could not get, in a packed format of a few bytes
                  for each entry. It is empty while there is nothing to store. Use kubectl shortlink stats to read it.
                format: byte
                type: string
              entryKeys:
                description: |-
                  EntryKeys has a six-byte hash of each entry that has clicks, so that the entry keeps its total when the list changes or is
                  restored from a backup.
                format: byte
                type: string
              observedGeneration:
                description: |-
                  ObservedGeneration is the generation of the spec that this status describes. It is -1 until the manager has seen the
                  object.
                format: int64
                type: integer
              problems:
                description: Problems lists the reasons why the object is not published
                  as written. A set lists only its first ten problems.
                items:
                  description: |-
                    Problem is one reason why an object is not published as written. Programs should read its fields, and show
                    its message only to people: the wording may change.
                  properties:
                    cause:
                      description: Cause narrows down a reason that has several causes.
                        For example, a PathConflict may be Held or Retired.
                      type: string
                    detail:
                      description: Detail is extra text for the message, such as what
                        is wrong with a value or which values are allowed.
                      type: string
                    domain:
                      description: Domain is the domain whose policy or paths cause
                        the problem.
                      type: string
                    field:
                      description: Field is the field to correct, such as spec.aliases[1].
                        It is empty if the problem is not in the object.
                      type: string
                    message:
                      description: Message explains the cause and how to fix it. Its
                        wording may change, so programs should read the other fields.
                      type: string
                    other:
                      description: Other is the other object that is involved, such
                        as the link that holds a path.
                      properties:
                        kind:
                          description: Kind is ShortLink, ShortLinkSet, ShortLinkDomain,
                            Namespace, Ingress or HTTPRoute.
                          type: string
                        name:
                          description: Name is the object's name. It is empty for
                            a set that no longer has the entry in question.
                          type: string
                        namespace:
                          description: Namespace is the object's namespace, if the
                            object is a link or a set.
                          type: string
                        path:
                          description: Path is the conflicting code or slug. It is
                            empty if naming it would reveal a working link.
                          type: string
                        until:
                          description: Until is when a retired path becomes free,
                            in RFC 3339. It is empty if an administrator must release
                            the path.
                          type: string
                      required:
                      - kind
                      type: object
                    path:
                      description: Path identifies the entry that has the problem,
                        by its pattern, slug or code. It is used only in a set.
                      type: string
                    reason:
                      description: Reason is one of the reasons of the Ready condition,
                        such as PathConflict.
                      type: string
                    value:
                      description: Value is the offending value, truncated to 256
                        characters.
                      type: string
                  required:
                  - message
                  - reason
                  type: object
                maxItems: 100
                type: array
                x-kubernetes-list-type: atomic
              served:
                description: Served is the number of entries that visitors can reach.
                  A served entry may still have a problem.
                format: int32
                type: integer
              total:
                description: Total is the number of entries.
                format: int32
                type: integer
              waitingFor:
                description: WaitingFor lists the first paths of other namespaces
                  that conflict with the set's entries.
                items:
                  description: AwaitedPath is a path of another namespace that conflicts
                    with a path that a link asks for.
                  properties:
                    code:
                      description: Code is true for a code, and false for a slug.
                      type: boolean
                    link:
                      description: Link is the link that holds or retired the path,
                        as namespace/name.
                      type: string
                    path:
                      description: Path is the other link's code or slug.
                      type: string
                    subpaths:
                      description: Subpaths is true if the conflict also covers the
                        paths below this path.
                      type: boolean
                  required:
                  - link
                  - path
                  type: object
                maxItems: 34
                type: array
                x-kubernetes-list-type: atomic
            type: object
        required:
        - spec
        type: object
    selectableFields:
    - jsonPath: .status.domain
    served: true
    storage: true
    subresources:
      status: {}
