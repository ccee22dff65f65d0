package signin

import (
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-jose/go-jose/v4"
)

// Browsers keep 4 KiB in a cookie, and a person's groups can take more.
const (
	cookieBytes = 3800
	maxCookies  = 6
)

var errTooLarge = errors.New("it does not fit in cookies")

// sealedCookies keeps one kind of value in the browser, encrypted, so that every replica can read it and no one else.
type sealedCookies[T session | attempt] struct {
	key      []byte
	lifetime time.Duration
	// secure is false only for a console that is not reached by https.
	secure bool
}

type sealed[T session | attempt] struct {
	Expires int64 `json:"expires"`
	Value   T     `json:"value"`
}

// newSealedCookies gives each kind of value a key of its own, so that none can pass for another.
func newSealedCookies[T session | attempt](options Options, lifetime time.Duration) (sealedCookies[T], error) {
	key, err := hkdf.Key(sha256.New, []byte(options.SessionKey), nil, fmt.Sprintf("%T %s %s", *new(T), options.IssuerURL, options.ExternalURL), 32)
	return sealedCookies[T]{key: key, lifetime: lifetime, secure: options.isSecure()}, err
}

// cookie returns one of those that a value is split among. The prefix keeps other hosts of the site from setting it.
func (j sealedCookies[T]) cookie(name string, part int) *http.Cookie {
	if j.secure {
		name = "__Host-" + name
	}
	return &http.Cookie{Name: name + "-" + strconv.Itoa(part), Path: "/", Secure: j.secure, HttpOnly: true, SameSite: http.SameSiteLaxMode}
}

func (j sealedCookies[T]) put(w http.ResponseWriter, r *http.Request, name string, value T) error {
	text, err := j.seal(value)
	if err != nil {
		return fmt.Errorf("encrypting a cookie: %w", err)
	}
	parts := slices.Collect(slices.Chunk([]byte(text), cookieBytes))
	if len(parts) > maxCookies {
		return errTooLarge
	}
	for i, part := range parts {
		cookie := j.cookie(name, i)
		cookie.Value = string(part)
		cookie.MaxAge = int(j.lifetime.Seconds())
		http.SetCookie(w, cookie)
	}
	j.clearFrom(w, r, name, len(parts))
	return nil
}

func (j sealedCookies[T]) seal(value T) (string, error) {
	plain, err := json.Marshal(sealed[T]{Expires: time.Now().Add(j.lifetime).Unix(), Value: value})
	if err != nil {
		return "", err
	}
	options := &jose.EncrypterOptions{}
	if len(plain) > cookieBytes/2 {
		options.Compression = jose.DEFLATE
	}
	encrypter, err := jose.NewEncrypter(jose.A256GCM, jose.Recipient{Algorithm: jose.DIRECT, Key: j.key}, options)
	if err != nil {
		return "", err
	}
	encrypted, err := encrypter.Encrypt(plain)
	if err != nil {
		return "", err
	}
	return encrypted.CompactSerialize()
}

// get fails for a value that is absent, forged or expired.
func (j sealedCookies[T]) get(r *http.Request, name string) (value T, valid bool) {
	var text strings.Builder
	for part := range maxCookies {
		if cookie, err := r.Cookie(j.cookie(name, part).Name); err == nil {
			text.WriteString(cookie.Value)
		}
	}
	encrypted, err := jose.ParseEncryptedCompact(text.String(), []jose.KeyAlgorithm{jose.DIRECT}, []jose.ContentEncryption{jose.A256GCM})
	if err != nil {
		return value, false
	}
	var opened sealed[T]
	plain, err := encrypted.Decrypt(j.key)
	if err != nil || json.Unmarshal(plain, &opened) != nil || time.Now().Unix() >= opened.Expires {
		return value, false
	}
	return opened.Value, true
}

func (j sealedCookies[T]) clearFrom(w http.ResponseWriter, r *http.Request, name string, first int) {
	for part := first; part < maxCookies; part++ {
		if cookie := j.cookie(name, part); len(r.CookiesNamed(cookie.Name)) > 0 {
			cookie.MaxAge = -1
			http.SetCookie(w, cookie)
		}
	}
}
