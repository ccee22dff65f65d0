---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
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
          ShortLink is a short URL that redirects to a longer one. A link is identified by its namespace and name, so it gets the
          same code if you delete it and apply it again.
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
            description: ShortLinkSpec describes a link's target and the paths that
              redirect to it. Exactly one of url and targetRef must be set.
            properties:
              addQuery:
                additionalProperties:
                  type: string
                description: |-
                  AddQuery has up to 20 query parameters, such as utm_source, that are added to each of the link's http and https URLs,
                  unless that URL already has the parameter. Write them unescaped, because they are percent-encoded for you. Each key and
                  value has up to 256 characters.
                maxProperties: 20
                type: object
                x-kubernetes-validations:
                - message: each key must have 1 to 256 characters, and each value
                    at most 256
                  rule: self.all(key, key != '' && size(key) <= 256 && size(self[key])
                    <= 256)
              aliases:
                description: Aliases are up to 32 additional slugs. When you rename
                  a slug, list the old slug here to keep it working.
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
                  Code pins the link's code, as clusterIP pins a Service's address. It is case-sensitive. Normally you leave it out and the
                  manager generates a code. Copy status.code here to keep that code in Git.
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
                  characters. Visitors see it on the preview page.
                maxLength: 1024
                type: string
              disabled:
                description: Disabled turns the link off. The link keeps its paths.
                type: boolean
              domainRef:
                description: |-
                  DomainRef names the link's ShortLinkDomain. The default is "default". If you change it, the link keeps its code, and its
                  paths in the old domain are retired: they answer 410 and other namespaces cannot take them.
                properties:
                  name:
                    description: Name is the name of the ShortLinkDomain.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              expiresAt:
                description: |-
                  ExpiresAt is when the link expires, in RFC 3339 with a time zone, such as "2030-06-01T10:00:00+03:00". By default, the
                  link never expires.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              fallbackURL:
                description: |-
                  FallbackURL is the target that is used while the link is expired, used up or disabled. By default, such a link answers 410
                  Gone.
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
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
              forwardQuery:
                description: |-
                  ForwardQuery appends the request's query string to the target. It is off by default, because an added parameter breaks a
                  signed URL.
                type: boolean
              maxClicks:
                description: |-
                  MaxClicks stops the link after this many clicks in total, including clicks from before the limit was set. Each click on
                  such a link needs Redis. Visitors must press a button first, because mail scanners would otherwise use up the clicks.
                  Known HTTP tools, such as curl, are redirected at once.
                format: int64
                maximum: 1000000000
                minimum: 1
                type: integer
              movedTo:
                description: |-
                  MovedTo names another link that may take over this link's paths and clicks, with no downtime. The other link takes only
                  the paths that it asks for. Use this to rename a link or to move it to another namespace. Delete this link once the other
                  link is Ready.
                properties:
                  name:
                    description: Name is the name of the other ShortLink.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Namespace is the namespace of the other ShortLink.
                      The default is this link's namespace.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - name
                type: object
              passwordHash:
                description: |-
                  PasswordHash makes visitors enter a password before they are redirected. It is a bcrypt hash with a cost of 4 to 12. Use
                  kubectl shortlink create --password, or the text that htpasswd -B writes after the colon.
                maxLength: 256
                type: string
              patterns:
                description: |-
                  Patterns give some of the paths below the link's own paths their own targets. The first of up to 20 patterns that matches
                  is used. If no pattern matches, subpathURL is used.
                items:
                  description: Pattern gives some of the paths below a link's path
                    their own target.
                  properties:
                    pattern:
                      description: |-
                        Pattern is matched against everything that follows the link's path. An example is /{repo}/{number:[0-9]+}. {name} matches
                        text within one segment, {name...} matches any text, and {name:EXPRESSION} matches an RE2 regular expression. A pattern
                        has up to 256 characters.
                      maxLength: 256
                      pattern: ^/
                      type: string
                    url:
                      description: URL is the target for matching requests, in up
                        to 8,192 characters. Each {name} is replaced by the text that
                        it captured.
                      maxLength: 16384
                      type: string
                      x-kubernetes-validations:
                      - message: must start with a scheme, as in https://example.com/page
                        rule: self.matches('^[A-Za-z][A-Za-z0-9+.-]*:.')
                      - message: 'must not be a script, data or file address: use
                          https://'
                        rule: '!self.matches(''^(?i:javascript|vbscript|data|file|blob|about):'')'
                      - message: 'must not hold a line break, tab or other control
                          character, or end in a space: write it on one line'
                        rule: '!self.matches(r''[\x00-\x1f\x7f]| $'')'
                      - message: must have a host straight after ://, with no user
                          name, @, space or backslash in it
                        rule: '!self.matches(''^(?i:https?):'') || self.matches(r''^[^:]+://[^/?#@\\
                          ]+([/?#]|$)'')'
                      - message: 'must not hold an unseen character or a Unicode space,
                          which copying often adds: type the address again, or percent-encode
                          the character'
                        rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                      - message: 'must not hold an unseen character or a Unicode space,
                          which copying often adds: type the address again, or percent-encode
                          the character'
                        rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
                  required:
                  - pattern
                  - url
                  type: object
                  x-kubernetes-validations:
                  - message: a pattern's url may have at most 8192 characters
                    rule: size(self.url) <= 8192
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
              priorClicks:
                description: |-
                  PriorClicks is the number of clicks that the link had in another shortener. They are included in status.clicks, but do not
                  count toward maxClicks.
                format: int64
                maximum: 1000000000000
                minimum: 0
                type: integer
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
                description: |-
                  RedirectStatus is the HTTP status of the redirect: 301, 302, 303, 307 or 308. The default is 302. With 307 or 308, methods
                  other than GET and HEAD are redirected too.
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
                  matches, the link's own target is used.
                items:
                  description: Rule redirects the requests that meet its conditions
                    to another target.
                  properties:
                    match:
                      description: Match has the rule's conditions. A request must
                        meet all of them.
                      properties:
                        country:
                          description: |-
                            Country is the visitor's country as a two-letter ISO 3166 code, such as FR. Case is ignored.
                            It matches no one unless the redirector has --country-header or --geoip-file.
                          maxLength: 2
                          pattern: ^[A-Za-z]{2}$
                          type: string
                        header:
                          description: Header matches a request that has this header
                            with exactly this value. The header's name is case-insensitive.
                          properties:
                            name:
                              description: Name is the name of the header or parameter,
                                in up to 128 characters.
                              maxLength: 128
                              minLength: 1
                              type: string
                            value:
                              description: Value is the value that it must have, in
                                up to 512 characters.
                              maxLength: 512
                              type: string
                          required:
                          - name
                          - value
                          type: object
                          x-kubernetes-validations:
                          - message: needs a header name such as CF-IPCountry, and
                              a value
                            rule: self.name.matches('^[A-Za-z0-9_-]+$') && self.value
                              != ''
                        language:
                          description: |-
                            Language is a language tag that is compared with the first choice in Accept-Language. For example, "de" also matches
                            de-AT. The script subtag is ignored, so "zh-HK" also matches zh-Hant-HK.
                          maxLength: 35
                          type: string
                          x-kubernetes-validations:
                          - message: must be a language tag such as de or pt-BR
                            rule: self.matches('^[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*$')
                        percent:
                          description: |-
                            Percent makes an A/B split. The rule matches this percentage, from 0 to 100, of the requests that reach it, and never
                            matches a known crawler. If the redirector has --proxy-hops, a visitor always gets the same side of the split. Otherwise
                            each request is assigned at random.
                          format: int32
                          maximum: 100
                          minimum: 0
                          type: integer
                        platform:
                          description: Platform is iOS, Android or Desktop. It is
                            detected from the User-Agent header.
                          enum:
                          - iOS
                          - Android
                          - Desktop
                          type: string
                        query:
                          description: Query matches a request that has this query
                            parameter with exactly this value. Both are compared after
                            decoding.
                          properties:
                            name:
                              description: Name is the name of the header or parameter,
                                in up to 128 characters.
                              maxLength: 128
                              minLength: 1
                              type: string
                            value:
                              description: Value is the value that it must have, in
                                up to 512 characters.
                              maxLength: 512
                              type: string
                          required:
                          - name
                          - value
                          type: object
                      type: object
                      x-kubernetes-validations:
                      - message: set at least one of platform, language, country,
                          header, query and percent
                        rule: has(self.platform) || has(self.language) || has(self.country)
                          || has(self.header) || has(self.query) || has(self.percent)
                    name:
                      description: |-
                        Name identifies the rule in statistics and click events: up to 32 lower-case letters, digits and hyphens.
                        A rule with no name is called rule-1, rule-2 and so on, by its position. Those names and "main" are reserved.
                      maxLength: 32
                      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
                      type: string
                      x-kubernetes-validations:
                      - message: 'main and rule-N are reserved: choose another name'
                        rule: '!self.matches(''^(main|rule-[0-9]+)$'')'
                    url:
                      description: URL is the target for matching requests. It has
                        up to 8,192 characters.
                      maxLength: 16384
                      type: string
                      x-kubernetes-validations:
                      - message: must start with a scheme, as in https://example.com/page
                        rule: self.matches('^[A-Za-z][A-Za-z0-9+.-]*:.')
                      - message: 'must not be a script, data or file address: use
                          https://'
                        rule: '!self.matches(''^(?i:javascript|vbscript|data|file|blob|about):'')'
                      - message: 'must not hold a line break, tab or other control
                          character, or end in a space: write it on one line'
                        rule: '!self.matches(r''[\x00-\x1f\x7f]| $'')'
                      - message: must have a host straight after ://, with no user
                          name, @, space or backslash in it
                        rule: '!self.matches(''^(?i:https?):'') || self.matches(r''^[^:]+://[^/?#@\\
                          ]+([/?#]|$)'')'
                      - message: 'must not hold an unseen character or a Unicode space,
                          which copying often adds: type the address again, or percent-encode
                          the character'
                        rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                      - message: 'must not hold an unseen character or a Unicode space,
                          which copying often adds: type the address again, or percent-encode
                          the character'
                        rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
                  required:
                  - match
                  - url
                  type: object
                  x-kubernetes-validations:
                  - message: a rule's url may have at most 8192 characters
                    rule: size(self.url) <= 8192
                maxItems: 20
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: each rule's name must be unique within the link
                  rule: self.all(a, !has(a.name) || self.exists_one(b, has(b.name)
                    && b.name == a.name))
              skipConfirmation:
                description: |-
                  SkipConfirmation redirects browsers at once on a link with maxClicks, without showing the button. A mail scanner that
                  looks like a browser then uses up a click.
                type: boolean
              slug:
                description: |-
                  Slug is a custom path that works in addition to the code, such as "docs" or "oncall/web". It is case-insensitive, may be
                  in any script, and has up to 128 characters. The first link that asks for a slug gets it.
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
              startsAt:
                description: StartsAt is when the link starts to redirect, in RFC
                  3339 with a time zone. Until then the link answers 404.
                format: date-time
                pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                type: string
              subpathURL:
                description: |-
                  SubpathURL is the target for paths below the link's own paths. {path} is replaced by the rest of the path. For example,
                  with the slug "pr", https://example.com/pull/{path} redirects /pr/123 to /pull/123. By default, such paths answer 404.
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
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
              tags:
                description: Tags are up to 20 keywords for finding and grouping links.
                items:
                  description: Tag is a keyword for finding and grouping links.
                  maxLength: 64
                  minLength: 1
                  type: string
                maxItems: 20
                type: array
                x-kubernetes-list-type: set
              targetRef:
                description: TargetRef takes the target's host from an Ingress or
                  HTTPRoute in the link's namespace. Set it instead of url.
                properties:
                  group:
                    description: Group is the API group of the kind. It is optional.
                    maxLength: 64
                    type: string
                  kind:
                    description: Kind is Ingress or HTTPRoute. The target uses the
                      object's first host that is not a wildcard.
                    enum:
                    - Ingress
                    - HTTPRoute
                    type: string
                  name:
                    description: Name is the name of the Ingress or HTTPRoute.
                    maxLength: 253
                    minLength: 1
                    type: string
                  path:
                    description: Path is appended to the host, and may include a query
                      and a fragment. The default is "/".
                    maxLength: 8192
                    type: string
                    x-kubernetes-validations:
                    - message: must start with / and be on one line
                      rule: self.matches(r'^/[^\x00-\x1f\x7f]*$')
                    - message: 'must not hold an unseen character or a Unicode space,
                        which copying often adds: type the address again, or percent-encode
                        the character'
                      rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                    - message: 'must not hold an unseen character or a Unicode space,
                        which copying often adds: type the address again, or percent-encode
                        the character'
                      rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
                  scheme:
                    description: Scheme is https or http. The default is https, except
                      for an Ingress whose tls section does not cover the host.
                    enum:
                    - https
                    - http
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: group must be networking.k8s.io for an Ingress and gateway.networking.k8s.io
                    for an HTTPRoute, or left out
                  rule: '!has(self.group) || self.group == (self.kind == ''Ingress''
                    ? ''networking.k8s.io'' : ''gateway.networking.k8s.io'')'
              unlisted:
                description: Unlisted hides the link from the console's directory,
                  if the domain is listed.
                type: boolean
              url:
                description: |-
                  URL is the target to which visitors are redirected, exactly as written. It starts with a scheme and has up to 16,384
                  characters. Changing it does not change the link's code.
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
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[\x{80}-\x{a0}\x{ad}\x{34f}\x{61c}\x{115f}\x{1160}\x{1680}\x{17b4}\x{17b5}\x{180e}\x{2000}-\x{200b}\x{200e}\x{200f}\x{2028}-\x{202f}\x{205f}-\x{206f}\x{3000}\x{3164}\x{feff}\x{ffa0}\x{fff0}-\x{fffb}\x{e0000}-\x{e001f}]'')'
                - message: 'must not hold an unseen character or a Unicode space,
                    which copying often adds: type the address again, or percent-encode
                    the character'
                  rule: '!self.matches(r''[ -~]([\x{200c}\x{200d}\x{e0020}-\x{e0fff}]|[\x{fe00}-\x{fe0f}]($|[^\x{20e3}]))'')'
            type: object
            x-kubernetes-validations:
            - message: set exactly one of url and targetRef
              rule: has(self.url) != has(self.targetRef)
            - message: startsAt must be before expiresAt
              rule: '!has(self.startsAt) || !has(self.expiresAt) || self.startsAt
                < self.expiresAt'
            - message: 'the link''s addresses together may have at most 65536 bytes:
                shorten them'
              optionalOldSelf: true
              rule: '(has(self.url) ? size(bytes(self.url)) : 0) + (has(self.subpathURL)
                ? size(bytes(self.subpathURL)) : 0) + (has(self.fallbackURL) ? size(bytes(self.fallbackURL))
                : 0) + (has(self.rules) ? self.rules.map(r, size(bytes(r.url))).sum()
                : 0) <= 65536 || oldSelf.hasValue() && (has(self.url) ? size(bytes(self.url))
                : 0) + (has(self.subpathURL) ? size(bytes(self.subpathURL)) : 0) +
                (has(self.fallbackURL) ? size(bytes(self.fallbackURL)) : 0) + (has(self.rules)
                ? self.rules.map(r, size(bytes(r.url))).sum() : 0) <= (has(oldSelf.value().url)
                ? size(bytes(oldSelf.value().url)) : 0) + (has(oldSelf.value().subpathURL)
                ? size(bytes(oldSelf.value().subpathURL)) : 0) + (has(oldSelf.value().fallbackURL)
                ? size(bytes(oldSelf.value().fallbackURL)) : 0) + (has(oldSelf.value().rules)
                ? oldSelf.value().rules.map(r, size(bytes(r.url))).sum() : 0)'
            - fieldPath: .passwordHash
              message: must be a bcrypt hash with a cost of 4 to 12, such as htpasswd
                -nB writes after the colon, and not the password itself
              rule: '!has(self.passwordHash) || self.passwordHash.matches(r''^\$2[aby]\$(0[4-9]|1[0-2])\$[./A-Za-z0-9]{53}$'')'
          status:
            default:
              observedGeneration: -1
            description: ShortLinkStatus describes what is published. The manager
              also uses it to refill Redis.
            properties:
              clicks:
                default: 0
                description: |-
                  Clicks is the number of times that people have followed the link, plus spec.priorClicks. HEAD requests, prefetches and
                  crawlers are not counted.
                format: int64
                type: integer
              code:
                description: Code is the link's case-sensitive code. It changes only
                  when spec.code asks for a different code.
                type: string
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
              digests:
                description: Digests has a hash of each option that is served. The
                  manager uses it to find out which options an edit changed.
                type: string
              domain:
                description: Domain is the domain in which the link holds its paths.
                type: string
              history:
                description: History lists the changes that affected the link's responses,
                  latest first. It keeps up to 10 changes, within 8 KiB.
                items:
                  description: HistoryEntry is one change that affected a link's responses.
                  properties:
                    by:
                      description: |-
                        By is who made the change. A bare email address always belongs to a person who was signed in to the console. Any other
                        value is either a field manager, whose name the client chooses, or the object that a targetRef names.
                      type: string
                    changed:
                      description: Changed lists the fields whose served values changed,
                        such as spec.url or spec.rules.
                      items:
                        type: string
                      maxItems: 32
                      type: array
                      x-kubernetes-list-type: atomic
                    until:
                      description: Until is when the change took effect.
                      format: date-time
                      pattern: ^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$
                      type: string
                    url:
                      description: URL is the link's target before the change.
                      type: string
                  required:
                  - until
                  - url
                  type: object
                maxItems: 10
                type: array
                x-kubernetes-list-type: atomic
              observedGeneration:
                description: |-
                  ObservedGeneration is the generation of the spec that this status describes. It is -1 until the manager has seen the
                  object.
                format: int64
                type: integer
              paths:
                description: 'Paths are the paths that the link holds: first its code,
                  and then its slugs.'
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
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
              shortURL:
                description: ShortURL is the URL to share. It uses the slug if the
                  link holds it, and otherwise the code.
                type: string
              subpaths:
                description: Subpaths is true if the link also holds every path below
                  its own paths, because it has a subpathURL or patterns.
                type: boolean
              targetURL:
                description: |-
                  TargetURL is the target that is being served. It is empty while the link is not served. If the domain rejects an edit, it
                  stays at the last target that was allowed.
                type: string
              traffic:
                description: Traffic breaks the clicks down by date, country, path,
                  platform, referrer and rule.
                properties:
                  countries:
                    description: Countries lists the five countries with the most
                      clicks, by ISO code, if the redirectors know visitors' countries.
                    items:
                      description: Count is the number of clicks for one path, platform,
                        country, referring site or rule.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks.
                          format: int64
                          type: integer
                        name:
                          description: Name is the path, platform, country, site or
                            rule that was counted.
                          type: string
                      required:
                      - clicks
                      - name
                      type: object
                    maxItems: 5
                    type: array
                    x-kubernetes-list-type: atomic
                  cursor:
                    description: Cursor identifies the last batch of clicks that these
                      figures include, so that no batch is counted twice.
                    type: string
                  days:
                    description: |-
                      Days lists the days that had clicks, oldest first, within the 30 days that end with the latest click. Dates are in the
                      domain's time zone.
                    items:
                      description: DayCount is one day's clicks.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks on that day.
                          format: int64
                          type: integer
                        date:
                          description: Date is the day, such as 2030-06-01.
                          type: string
                      required:
                      - clicks
                      - date
                      type: object
                    maxItems: 30
                    type: array
                    x-kubernetes-list-type: atomic
                  lastClick:
                    description: LastClick is the date of the latest click, such as
                      2030-06-01.
                    type: string
                  months:
                    description: Months lists the last 15 months that had clicks,
                      oldest first.
                    items:
                      description: MonthCount is one month's clicks.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks in that month.
                          format: int64
                          type: integer
                        month:
                          description: Month is the month, such as 2030-06.
                          type: string
                      required:
                      - clicks
                      - month
                      type: object
                    maxItems: 15
                    type: array
                    x-kubernetes-list-type: atomic
                  movedFrom:
                    description: MovedFrom lists the links, as namespace/name, whose
                      paths and clicks this link has taken over.
                    items:
                      type: string
                    maxItems: 34
                    type: array
                    x-kubernetes-list-type: atomic
                  paths:
                    description: Paths lists the five codes and slugs with the most
                      clicks.
                    items:
                      description: Count is the number of clicks for one path, platform,
                        country, referring site or rule.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks.
                          format: int64
                          type: integer
                        name:
                          description: Name is the path, platform, country, site or
                            rule that was counted.
                          type: string
                      required:
                      - clicks
                      - name
                      type: object
                    maxItems: 5
                    type: array
                    x-kubernetes-list-type: atomic
                  platforms:
                    description: Platforms splits the clicks among iOS, Android, Desktop
                      and Other.
                    items:
                      description: Count is the number of clicks for one path, platform,
                        country, referring site or rule.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks.
                          format: int64
                          type: integer
                        name:
                          description: Name is the path, platform, country, site or
                            rule that was counted.
                          type: string
                      required:
                      - clicks
                      - name
                      type: object
                    maxItems: 5
                    type: array
                    x-kubernetes-list-type: atomic
                  prior:
                    description: Prior is the part of status.clicks that comes from
                      spec.priorClicks.
                    format: int64
                    type: integer
                  referrers:
                    description: Referrers lists the five referring sites with the
                      most clicks. If there are many sites, a count may be too low.
                    items:
                      description: Count is the number of clicks for one path, platform,
                        country, referring site or rule.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks.
                          format: int64
                          type: integer
                        name:
                          description: Name is the path, platform, country, site or
                            rule that was counted.
                          type: string
                      required:
                      - clicks
                      - name
                      type: object
                    maxItems: 5
                    type: array
                    x-kubernetes-list-type: atomic
                  rules:
                    description: |-
                      Rules lists the clicks of each rule. A rule with no name is called rule-1, rule-2 and so on, and the link's own target is
                      called "main".
                    items:
                      description: Count is the number of clicks for one path, platform,
                        country, referring site or rule.
                      properties:
                        clicks:
                          description: Clicks is the number of clicks.
                          format: int64
                          type: integer
                        name:
                          description: Name is the path, platform, country, site or
                            rule that was counted.
                          type: string
                      required:
                      - clicks
                      - name
                      type: object
                    maxItems: 21
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              waitingFor:
                description: |-
                  WaitingFor lists the paths of other namespaces that conflict with this link. It prevents this link from taking those paths
                  even if the manager loses every other record of them.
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
    - jsonPath: .status.code
    - jsonPath: .status.domain
    - jsonPath: .spec.slug
    served: true
    storage: true
    subresources:
      status: {}
