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

func (w *withheldURIs) list() []string {
	if uris := w.latest.Load(); uris != nil {
		return *uris
	}
	return nil
}
