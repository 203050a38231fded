package transport

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"
)

// originJar sends a cookie back only to the origin that set it. An ordinary jar would also send it to other ports
// of the host, and to any domain that the cookie names.
type originJar struct{ jars sync.Map }

func (j *originJar) jarFor(address *url.URL) http.CookieJar {
	origin := address.Scheme + "://" + address.Host
	jar, found := j.jars.Load(origin)
	if !found {
		fresh, _ := cookiejar.New(nil) // It has no way to fail.
		jar, _ = j.jars.LoadOrStore(origin, fresh)
	}
	return jar.(http.CookieJar)
}

func (j *originJar) SetCookies(address *url.URL, cookies []*http.Cookie) {
	j.jarFor(address).SetCookies(address, cookies)
}

func (j *originJar) Cookies(address *url.URL) []*http.Cookie {
	return j.jarFor(address).Cookies(address)
}
