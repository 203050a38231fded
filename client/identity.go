package client

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"
)

// identity is what a server said about itself.
type identity struct {
	protocol, name, version, instructions string
	capabilities                          jsontext.Value
	offers                                Offers
	logs                                  bool
	// announces has the lists whose changes the server tells of.
	announces map[topic]bool
	// roots are URIs whose subscriptions cover all that is beneath them.
	roots []string
}

func (c *Conn) parseIdentity(protocol string, r reply) *identity {
	info := cmp.Or(r.get("serverInfo"), r.get("_meta").Get(metaPrefix+"serverInfo"))
	declared := r.get("capabilities")
	id := &identity{
		protocol: protocol, name: info.Get("name").Word(), version: info.Get("version").Word(),
		instructions: r.get("instructions").String(), capabilities: declared.JSON(), announces: map[topic]bool{},
	}
	if !declared.IsObject() {
		c.deviate(invalidField, "", "capabilities", "is not an object")
		declared = `{"resources":{},"tools":{},"prompts":{}}` // asking is the only way left to know
	}
	has := func(path ...string) bool {
		value := declared.Get(path...)
		return !value.Absent() && value != "false"
	}
	id.logs = has("logging")
	id.offers = Offers{
		Resources: has("resources"), Subscribe: has("resources", "subscribe"), Tools: has("tools"), Prompts: has("prompts"),
		// The first revision had completion, but no way to declare it.
		Completions: has("completions") || protocol == Protocols[0],
		Directories: declared.Get("extensions", metaPrefix+"skills", "directoryRead").True(),
	}
	for _, list := range []topic{resourcesTopic, toolsTopic, promptsTopic} {
		if has(list.list, "listChanged") {
			id.announces[list] = true
		}
	}
	for root := range declared.Get("experimental", "mcpview/roots", "uris").Elements() {
		id.roots = append(id.roots, root.String())
	}
	return id
}
