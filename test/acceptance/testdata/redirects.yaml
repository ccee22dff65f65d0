# Links are specs, applied in order. "then" is Ready (the default), Stalled or Refused; "namespace" puts a
# link in a second namespace. A visit expects the Location in "to", with 302 unless it gives a status.
# $code is the first link's code.
core:
- name: leaves escapes, dot segments and doubled slashes alone
  links: [{url: "https://example.org/a/../b//c%2fd%3F;e=1?x=%7e&&y=+;z&flag#f%20g#h"}]
  visits: [{get: /$code, to: "https://example.org/a/../b//c%2fd%3F;e=1?x=%7e&&y=+;z&flag#f%20g#h"}]
- name: keeps the case of the scheme and host, a default port and an empty query
  links: [{url: "HTTPS://Example.ORG:443?"}]
  visits: [{get: /$code, to: "HTTPS://Example.ORG:443?"}]
- name: keeps broken escapes and brackets
  links: [{url: "https://example.org/50%off/%zz?f[a]={b}|c"}]
  visits: [{get: /$code, to: "https://example.org/50%off/%zz?f[a]={b}|c"}]
- name: encodes only what a header cannot carry
  links: [{url: "https://straße.example.org:8443/日本?q=ü ö#é"}]
  visits: [{get: /$code, to: "https://xn--strae-oqa.example.org:8443/%E6%97%A5%E6%9C%AC?q=%C3%BC%20%C3%B6#%C3%A9"}]
- name: takes IPv6, underscores and an at sign after the host
  links: [{url: "http://[2001:db8::1]:8080/@me", slug: v6}, {url: "http://my_host.internal/", slug: under}]
  visits: [{get: /v6, to: "http://[2001:db8::1]:8080/@me"}, {get: /under, to: "http://my_host.internal/"}]
- name: stalls on what no browser would open
  links:
  - {url: "https://example.org:99999/", slug: bad-port, then: Stalled}
  - {url: "https://exa<mple.org/", then: Stalled}
  - {url: "http://999.1.1.1/", then: Stalled}
  - {url: "http://[::1/", then: Stalled}
  - {url: "htps://example.org/", then: Stalled}
  visits: [{get: /bad-port, status: 404}, {get: /$code, status: 404}]
- name: sees its own host through any spelling
  links:
  - {url: "http://S.EXAMPLE.COM./x", then: Stalled}
  - {url: "https://s.example.com:443", then: Stalled}
  - {url: "https://ｓ.example。com/", then: Stalled}
  - {url: "https://s.example.com.example.org/"}
- name: matches a slug in any script, case and composition
  links: [{url: "https://example.org/menu", slug: "Café/ΟΔΟΣ", aliases: ["メニュー", "🍕"]}]
  visits:
  - {get: /caf%C3%A9/%CE%BF%CE%B4%CE%BF%CF%82, to: "https://example.org/menu"}
  - {get: /CAFE%CC%81/%CE%BF%CE%B4%CE%BF%CF%83, to: "https://example.org/menu"}
  - {get: /%E3%83%A1%E3%83%8B%E3%83%A5%E3%83%BC, to: "https://example.org/menu"}
  - {get: /🍕, to: "https://example.org/menu"}
  - {get: /cafe/%CE%BF%CE%B4%CE%BF%CF%82, status: 404}
- name: forgives what a sentence leaves on a link
  links: [{url: "https://example.org/v", slug: v1.2}]
  visits:
  - {get: "/$code),", to: "https://example.org/v"}
  - {get: "/V1.2/.", to: "https://example.org/v"}
  - {get: "/v1.2%22!", to: "https://example.org/v"}
  - {get: "/v1.2?", to: "https://example.org/v"}
  - {get: /v1., status: 404}
  - {get: /x/../v1.2, status: 404}
  - {get: /v1.2%, status: 404}
- name: reserves no probe path on the public port
  links: [{url: "https://example.org/m", slug: metrics, aliases: [readyz, api/urls]}]
  visits:
  - {get: /metrics, to: "https://example.org/m"}
  - {get: /readyz, to: "https://example.org/m"}
  - {get: /robots.txt, status: 200}
  - {get: /favicon.ico, status: 204}
  - {get: /, status: 404}
- name: a code cannot draw off a slug, nor a slug a code
  links:
  - {url: "https://example.org/1", slug: payroll, code: Zx9}
  - {url: "https://example.org/2", code: PayRoll, namespace: other, then: Stalled}
  - {url: "https://example.org/3", slug: Zx9, then: Stalled}
  - {url: "https://example.org/4", code: Zx9, slug: still-served, then: Stalled}
  visits:
  - {get: /PayRoll, to: "https://example.org/1"}
  - {get: /Zx9, to: "https://example.org/1"}
  - {get: /still-served, to: "https://example.org/4"}
- name: redirects other methods only with 307 and 308
  links:
  - {url: "https://example.org/301", slug: s301, redirectStatus: 301}
  - {url: "https://example.org/307", slug: s307, redirectStatus: 307}
  - {url: "https://example.org/308", slug: s308, redirectStatus: 308}
  visits:
  - {get: /s301, status: 301, to: "https://example.org/301"}
  - {get: /s301, method: POST, status: 405}
  - {get: /s307, method: POST, status: 307, to: "https://example.org/307"}
  - {get: /s308, method: DELETE, status: 308, to: "https://example.org/308"}
  - {get: /no-such-link, method: PUT, status: 405}
- name: takes the earliest and latest dates
  links:
  - {url: "https://example.org/", expiresAt: "0001-01-01T00:00:00Z"}
  - {url: "https://example.org/", slug: epoch, expiresAt: "1970-01-01T00:00:00Z"}
  - {url: "https://example.org/", slug: far, expiresAt: "9999-12-31T23:59:59.5-23:59"}
  visits: [{get: /$code, status: 410}, {get: /epoch, status: 410}, {get: /far, to: "https://example.org/"}]
