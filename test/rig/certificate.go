package rig

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"net"
	"time"
)

// NewCertificate writes a certificate for 127.0.0.1 that is its own CA, and returns the paths of it and its key.
func (r *Rig) NewCertificate() (certFile, keyFile string) {
	key := Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{
		NotBefore:             time.Now().Add(-time.Hour),
		NotAfter:              time.Now().Add(time.Hour),
		IPAddresses:           []net.IP{net.IPv4(127, 0, 0, 1)},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	name := rand.Text()
	template.Subject.CommonName = name
	write := func(suffix, kind string, der []byte) string {
		return r.WriteFile(name+suffix, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	return write(".crt", "CERTIFICATE", Must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))),
		write(".key", "PRIVATE KEY", Must(x509.MarshalPKCS8PrivateKey(key)))
}
