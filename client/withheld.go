package client

import "sync/atomic"

// withheldURIs holds what the server's latest listing said that it left out on purpose.
type withheldURIs struct{ latest atomic.Pointer[[]string] }

// record takes the list from a page that has one. Only the last page of a listing does.
func (w *withheldURIs) record(page reply) {
	list := page.get("_meta").Get("mcpview/withheld")
	if !list.IsArray() {
		return
	}
	var uris []string
	for uri := range list.Elements() {
		uris = append(uris, uri.String())
	}
	w.latest.Store(&uris)
}

// Withheld gives the URIs of the credential files that the server said it left out of its latest listing.
// A folder's URI ends in a slash. The slice must not be changed.
func (c *Conn) Withheld() []string {
	if uris := c.withheld.latest.Load(); uris != nil {
		return *uris
	}
	return nil
}
