package auth

import (
	"net/http"
	"strings"
)

// challenge is a server's refusal of a request that a login could overcome.
type challenge struct {
	metadataURL string
	scopes      []string
	// needsScope is set when the token is good but does not allow enough.
	needsScope bool
}

// challengeOf returns nil unless the response is such a refusal.
func challengeOf(response *http.Response) *challenge {
	if response.StatusCode != http.StatusUnauthorized && response.StatusCode != http.StatusForbidden {
		return nil
	}
	parameters := bearerParameters(strings.Join(response.Header.Values("WWW-Authenticate"), ","))
	refusal := &challenge{
		metadataURL: parameters["resource_metadata"],
		scopes:      strings.Fields(parameters["scope"]),
		needsScope:  parameters["error"] == "insufficient_scope",
	}
	if response.StatusCode == http.StatusForbidden && !refusal.needsScope {
		return nil
	}
	return refusal
}

// bearerParameters picks the Bearer scheme's parameters out of a
// WWW-Authenticate header. It also takes unquoted URLs and missing commas.
func bearerParameters(header string) map[string]string {
	parameters, bearer := map[string]string{}, false
	for {
		var word string
		word, header = cutBefore(strings.TrimLeft(header, " \t,="), " \t,=")
		if word == "" {
			return parameters
		}
		rest, isParameter := strings.CutPrefix(strings.TrimLeft(header, " \t"), "=")
		if !isParameter {
			bearer = strings.EqualFold(word, "Bearer")
			continue
		}
		var value string
		value, header = cutValue(strings.TrimLeft(rest, " \t"))
		if bearer {
			parameters[strings.ToLower(word)] = value
		}
	}
}

func cutBefore(text, stops string) (before, rest string) {
	if i := strings.IndexAny(text, stops); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}

func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		return cutBefore(text, " \t,")
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return unquoted.String(), text[i+1:]
		}
		if text[i] == '\\' && i+1 < len(text) {
			i++
		}
		unquoted.WriteByte(text[i])
	}
	return unquoted.String(), ""
}
