package mesh

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"time"
)

// tlsFor returns the configuration of both ends of a link. Each node makes the same authority from
// the secret, and has it sign a certificate.
func tlsFor(secret []byte) (*tls.Config, error) {
	const name = "hindsight"
	seed, never := sha256.Sum256(secret), time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	key := ed25519.NewKeyFromSeed(seed[:])
	authority := &x509.Certificate{Subject: pkix.Name{CommonName: "nodes"}, NotAfter: never, IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, authority, authority, key.Public(), key)
	if err != nil {
		return nil, err
	}
	if authority, err = x509.ParseCertificate(der); err != nil {
		return nil, err
	}
	trusted := x509.NewCertPool()
	trusted.AddCert(authority)
	der, err = x509.CreateCertificate(rand.Reader, &x509.Certificate{DNSNames: []string{name}, NotAfter: never}, authority, key.Public(), key)
	return &tls.Config{
		MinVersion: tls.VersionTLS13, NextProtos: []string{"hindsight-node/1"}, ServerName: name,
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		RootCAs:      trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}, err
}
