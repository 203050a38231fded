package decode

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
)

// Identity is what a server said about itself in the handshake.
type Identity struct {
	Protocol, Name, Version, Instructions string
	Capabilities                          jsontext.Value
	Offers                                resource.Offers
	// Logs is set when the server can send log messages.
	Logs bool
	// RunsTasks is set when a legacy server lets a tool call ask for a task.
	RunsTasks bool
	// Roots are URIs whose subscriptions together cover all that is listed.
	Roots []string

	announcedLists map[resource.Topic]bool
}

// Modern reports whether the session is of the stateless era.
func (id *Identity) Modern() bool { return id.Protocol == resource.ModernProtocol }

// Announces reports whether the server has declared notifications for a topic.
func (id *Identity) Announces(topic resource.Topic) bool {
	if topic.List == "" {
		return id.Offers.Subscribe
	}
	return id.announcedLists[topic]
}

// Identity reads the result of initialize or of server/discover.
func (d Decoder) Identity(protocol string, r Result) *Identity {
	info := cmp.Or(r.Get("serverInfo"), r.Get("_meta").Get(MetaPrefix+"serverInfo"))
	declared := r.Get("capabilities")
	id := &Identity{
		Protocol: protocol, Name: info.Get("name").Word(), Version: info.Get("version").Word(),
		Instructions: r.Get("instructions").String(), Capabilities: declared.JSON(),
		Roots:          declared.Get("experimental", resource.MetaRoots, "uris").Words(),
		announcedLists: map[resource.Topic]bool{},
	}
	if !declared.IsObject() {
		// Asking is the only way left to learn what it has.
		d.Deviations.Add(deviation.InvalidField, "", "capabilities", "is not an object")
		declared = `{"resources":{},"tools":{},"prompts":{}}`
	}
	// Servers write true, {} or an object of options for what they have.
	has := func(path ...string) bool {
		value := declared.Get(path...)
		return !value.Absent() && value != "false"
	}
	id.Logs, id.RunsTasks = has("logging"), has("tasks", "requests", "tools", "call")
	id.Offers = resource.Offers{
		Resources: has("resources"), Subscribe: has("resources", "subscribe"),
		Tools: has("tools"), Prompts: has("prompts"),
		// The first revision had completion, but no way to declare it.
		Completions: has("completions") || protocol == resource.Protocols[0],
		Directories: declared.Get("extensions", SkillsExtension, "directoryRead").True(),
		Skills:      has("extensions", SkillsExtension),
	}
	for _, topic := range []resource.Topic{resource.ResourcesTopic, resource.ToolsTopic, resource.PromptsTopic} {
		id.announcedLists[topic] = has(topic.List, "listChanged")
	}
	return id
}
