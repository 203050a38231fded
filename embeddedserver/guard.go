package embeddedserver

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/resource"
)

var errTokenNeeded = errors.New("this server needs its token, in the header Authorization: Bearer TOKEN")

// Guard decides which HTTP requests reach the server.
type Guard struct {
	// Token is the bearer token. It may be empty only on a loopback address.
	Token string
	// Hosts are the names by which the server may be called, beside localhost and IP addresses.
	Hosts []string
}

// Check refuses to leave an address that other machines can reach without a token.
func (g Guard) Check(address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); g.Token == "" && (!ok || !tcp.IP.IsLoopback()) {
		return fmt.Errorf("%s can be reached from other machines, so it needs a token", address)
	}
	return nil
}

// admit returns the status and the reason of a refusal.
func (g Guard) admit(r *http.Request) (status int, err error) {
	host := hostOf(r.Host)
	// DNS rebinding needs a host name, so an IP address is always allowed.
	if _, notAddress := netip.ParseAddr(host); notAddress != nil && !resource.IsLoopback(host) && !g.allowsHost(host) {
		return http.StatusForbidden, fmt.Errorf("the host name %q %w", host, ErrHostNotAllowed)
	}
	for _, origin := range r.Header.Values("Origin") {
		if !g.allowsOrigin(origin, r.Host) {
			return http.StatusForbidden, fmt.Errorf("requests from the origin %q are not allowed", origin)
		}
	}
	if g.Token != "" && !g.acceptsToken(r.Header.Get("Authorization")) {
		return http.StatusUnauthorized, errTokenNeeded
	}
	return 0, nil
}

func (g Guard) allowsOrigin(origin, serverHost string) bool {
	page, err := url.Parse(origin)
	if err != nil || page.Host == "" {
		return false
	}
	return page.Host == serverHost || resource.IsLoopback(hostOf(page.Host)) || g.allowsHost(hostOf(page.Host))
}

func (g Guard) acceptsToken(authorization string) bool {
	scheme, token, _ := strings.Cut(authorization, " ")
	given, wanted := sha256.Sum256([]byte(strings.TrimSpace(token))), sha256.Sum256([]byte(g.Token))
	return strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

func (g Guard) allowsHost(host string) bool {
	return slices.ContainsFunc(g.Hosts, func(allowed string) bool { return hostOf(allowed) == host })
}

func hostOf(authority string) string {
	return strings.ToLower((&url.URL{Host: authority}).Hostname())
}
