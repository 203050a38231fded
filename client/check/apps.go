package check

import (
	"cmp"
	"fmt"
	"mime"

	"github.com/mcpview/mcpview/client/resource"
)

// checkAppLink offers a tool's page for reading, if it has one that a host could ask for.
func (c *checker) checkAppLink(tool resource.Tool, pages *sample) {
	page := resource.Unlisted(tool.AppPage)
	if page.URI == "" || c.isLinkedPage(page.URI) {
		return
	}
	c.toolOfPage[page.URI] = tool.Name
	switch {
	case !page.IsAppPage():
		c.noteBrokenLink(page.URI, "it does not start with ui://")
	case !c.conn.Status().Offers.Resources:
		c.noteBrokenLink(page.URI, "the server declares no resources")
	default:
		c.checkURI(page.URI)
		pages.offer(page)
	}
}

func (c *checker) isLinkedPage(uri string) bool { return c.toolOfPage[uri] != "" }

func (c *checker) noteBrokenLink(uri, problem string) {
	c.note(brokenAppLink, uri, fmt.Sprintf("the tool %.100s links to it, but %s", c.toolOfPage[uri], problem))
}

// checkPage goes by the type in the read, which is all that a host has of an unlisted page.
func (c *checker) checkPage(r readResult) {
	uri := r.resource.URI
	if r.reading.Size() == 0 {
		c.noteBrokenLink(uri, "it is empty")
		return
	}
	if sent := r.reading.Parts[0].MIMEType; !isAppPageType(sent) {
		c.note(wrongAppType, uri, fmt.Sprintf(
			"the tool %.100s links to it, but it is read as %.100s", c.toolOfPage[uri], cmp.Or(sent, "no type"),
		))
	} else if listed := r.resource.MIMEType; listed != "" && !isAppPageType(listed) {
		c.note(typeMismatch, uri, fmt.Sprintf("it is listed as %.100s, but read as %s", listed, sent))
	}
}

func isAppPageType(mimeType string) bool {
	mediaType, parameters, _ := mime.ParseMediaType(mimeType)
	return mediaType+";profile="+parameters["profile"] == resource.AppPageType
}
