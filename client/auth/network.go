package auth

import (
	"cmp"
	"crypto/tls"
	"net/http"
	"slices"
	"sync/atomic"
)

// network carries a login's own requests. The server's headers go only to its origin. So does the client
// certificate, which names the user, unless another host asks for one and refuses to do without.
type network struct{ *Session }

func (n network) RoundTrip(request *http.Request) (*http.Response, error) {
	if origin(request.URL) == origin(n.server) {
		return sendWith(n.options.TLS, withHeader(request, n.options.Header))
	}
	if n.options.TLS == nil || len(n.options.TLS.Certificates) == 0 {
		return sendWith(n.options.TLS, request)
	}
	var wasAsked atomic.Bool
	anonymous := n.options.TLS.Clone()
	anonymous.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		wasAsked.Store(true)
		return &tls.Certificate{}, nil
	}
	response, err := sendWith(anonymous, request)
	// Some gateways end the handshake, and others finish it and then refuse the request.
	refusals := []int{http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden}
	if !wasAsked.Load() || err == nil && !slices.Contains(refusals, response.StatusCode) {
		return response, err
	}
	again, ok := repeated(request)
	if !ok {
		return response, err
	}
	if err == nil {
		response.Body.Close()
	}
	return sendWith(n.options.TLS, again)
}

// sendWith uses a connection of its own, since a login makes few requests and nothing would close a pool.
func sendWith(settings *tls.Config, request *http.Request) (*http.Response, error) {
	once := &http.Transport{
		Proxy: http.ProxyFromEnvironment, TLSClientConfig: settings.Clone(), ForceAttemptHTTP2: true,
		DisableKeepAlives: true,
	}
	return once.RoundTrip(request)
}

// withHeader keeps the request's own fields, such as a client's Authorization.
func withHeader(request *http.Request, header http.Header) *http.Request {
	request = request.Clone(request.Context())
	for name, values := range header {
		if request.Header.Get(name) == "" {
			request.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request
}

// repeated returns a copy of a request that has been sent, if its body can be had again.
func repeated(request *http.Request) (*http.Request, bool) {
	again := request.Clone(request.Context())
	if request.Body == nil || request.Body == http.NoBody {
		return again, true
	}
	if request.GetBody == nil {
		return nil, false
	}
	var err error
	again.Body, err = request.GetBody()
	return again, err == nil
}
