package auth

import "testing"

func TestAnAddressCannotLeaveItsQuotesInACommandLine(t *testing.T) {
	site, err := SiteOf(`https://example.com/?a=1&b=" --flag "|^`)
	if want := "https://example.com/?a=1&b=%22%20--flag%20%22%7C%5E"; site.address != want {
		t.Errorf("%s (%v) is opened, want %s", site.address, err, want)
	}
}
