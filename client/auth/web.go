package auth

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/secrets"
)

const (
	requestTimeout = 30 * time.Second
	maxDocument    = 1 << 20
	maxRedirects   = 5
)

var errTooLarge = errors.New("the answer is over 1 MiB")

// origin is a URL's scheme, host and port in one spelling.
func origin(address *url.URL) string {
	host := strings.ToLower(address.Host)
	if port, known := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]; known {
		host = strings.TrimSuffix(host, port)
	}
	return address.Scheme + "://" + host
}

func trimmedPath(address *url.URL) string { return strings.TrimRight(address.EscapedPath(), "/") }

// publicURL leaves out the user and the query, which may hold secrets.
func publicURL(address *url.URL) string { return origin(address) + trimmedPath(address) }

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// checkAddress checks an address that a server named. It must be HTTPS, and only a
// server on this machine may name another there.
func (s *Session) checkAddress(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil || !isWeb(parsed):
		return nil, fmt.Errorf("the login would use %.200q, which is not a web address", address)
	case resource.IsLoopback(parsed.Hostname()) && !resource.IsLoopback(s.server.Hostname()):
		return nil, fmt.Errorf(
			"the login would use %s, but a remote server may not point to this machine", publicURL(parsed),
		)
	case parsed.Scheme != "https" && !resource.IsLoopback(parsed.Hostname()):
		return nil, fmt.Errorf("the login would use %s, but OAuth needs https", publicURL(parsed))
	}
	return parsed, nil
}

// httpClient returns a client that follows redirects only for documents: what is posted may hold secrets.
func (s *Session) httpClient() *http.Client {
	checkRedirect := func(next *http.Request, earlier []*http.Request) error {
		downgrade := earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https"
		if downgrade || earlier[0].Method != http.MethodGet || len(earlier) > maxRedirects ||
			s.mayFetch(next.URL) != nil {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return &http.Client{Transport: network{s}, Timeout: requestTimeout, CheckRedirect: checkRedirect}
}

// mayFetch also allows the server itself, however the user chose to reach it.
func (s *Session) mayFetch(address *url.URL) error {
	if origin(address) == origin(s.server) {
		return nil
	}
	_, err := s.checkAddress(address.String())
	return err
}

// fetch returns the answer whatever its status, which is 0 if there was none.
func (s *Session) fetch(request *http.Request) (status int, body []byte, err error) {
	if err := s.mayFetch(request.URL); err != nil {
		return 0, nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.httpClient().Do(request)
	if errors.As(err, new(x509.UnknownAuthorityError)) {
		err = resource.ErrUnknownAuthority
	}
	if err != nil {
		return 0, nil, fmt.Errorf("cannot reach %s: %w", publicURL(request.URL), withoutURL(err))
	}
	defer response.Body.Close()
	// Some servers answer any path with their event stream, which never ends.
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") {
		return response.StatusCode, nil, errors.New("not a document")
	}
	body, err = io.ReadAll(io.LimitReader(response.Body, maxDocument+1))
	if len(body) > maxDocument {
		err = errTooLarge
	}
	if err != nil {
		return response.StatusCode, nil, fmt.Errorf("%s: %w", publicURL(response.Request.URL), err)
	}
	return response.StatusCode, body, nil
}

// exchangeJSON decodes the answer whatever its status, which is 0 if there was none.
func (s *Session) exchangeJSON(
	ctx context.Context, method, address string, body []byte, answer any,
) (status int, err error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return 0, withoutURL(err)
	}
	if len(body) > 0 {
		request.Header.Set("Content-Type", "application/json")
	}
	status, data, err := s.fetch(request)
	if err != nil {
		return status, err
	}
	return status, decode(data, answer)
}

// decode's error quotes nothing, since the document may hold secrets.
func decode(data []byte, into any) error {
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), into, content.LenientJSON) != nil {
		return errors.New("not the expected JSON")
	}
	return nil
}

func withoutURL(err error) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return wrapped.Err
	}
	return err
}

// describeFailure joins an OAuth error's code and description, leaving out any secret that they repeat.
func describeFailure(code, description string, known ...string) string {
	if description != "" {
		code += ": " + description
	}
	return fmt.Sprintf("%.300s", secrets.MaskerOf(known...).Mask(code))
}
