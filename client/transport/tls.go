package transport

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

// useTLS gives both pools the authorities to trust, and only the server's own the client certificate.
func (h *HTTP) useTLS(given *tls.Config) {
	own := &tls.Config{}
	if given != nil {
		own = given.Clone()
		h.otherPool.TLSClientConfig = &tls.Config{RootCAs: given.RootCAs}
	}
	if len(own.Certificates) == 0 && own.GetClientCertificate == nil {
		// A server that needs one may only hang up, so its request is the one sure sign.
		own.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
			h.lacksCertificate.Store(true)
			return &tls.Certificate{}, nil
		}
	}
	h.pool.TLSClientConfig = own
}

// explainTLS puts a failure of TLS in plain words. It returns nil for any other.
func (h *HTTP) explainTLS(err error) error {
	if unknown, ok := errors.AsType[x509.UnknownAuthorityError](err); ok && unknown.Cert != nil {
		return fmt.Errorf("%w (%.100s)", resource.ErrUnknownAuthority, unknown.Cert.Issuer)
	}
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		names := slices.Clone(wrong.Certificate.DNSNames)
		for _, address := range wrong.Certificate.IPAddresses {
			names = append(names, address.String())
		}
		const format = "the server's certificate is not for %s, but for: %.300s"
		return fmt.Errorf(format, wrong.Host, strings.Join(names, ", "))
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		from, until := invalid.Cert.NotBefore.Format(time.DateOnly), invalid.Cert.NotAfter.Format(time.DateOnly)
		const format = "the server's certificate has expired or is not valid yet: it is for %s to %s"
		return fmt.Errorf(format, from, until)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return errors.New("the server does not use TLS on this port; its address starts with http://")
	}
	alert, ok := errors.AsType[*net.OpError](err)
	isAlert := ok && alert.Op == "remote error"
	switch {
	case h.lacksCertificate.Load() && (isAlert || isHangUp(err)):
		return resource.ErrNeedsCertificate
	case isAlert:
		return fmt.Errorf("the server refused the TLS connection or the client certificate (%w)", alert.Err)
	}
	return nil
}
