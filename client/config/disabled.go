package config

import "slices"

// disabledLists are the ways in which a file disables servers apart from their definitions.
type disabledLists struct {
	// names are disabled in any file of the client, and projectNames only in a project's.
	names, projectNames []string
	// allowed, if it is not empty, disables every other name.
	allowed []string
}

func (l disabledLists) disable(s Server) bool {
	return slices.Contains(l.names, s.Name) || s.source.inProject && slices.Contains(l.projectNames, s.Name) ||
		len(l.allowed) > 0 && !slices.Contains(l.allowed, s.Name)
}

// applyDisabledLists keeps a checkout's lists from changing what one of the user's own names means.
func (c *Config) applyDisabledLists(sources []*source) {
	for i := range c.Servers {
		server := &c.Servers[i]
		for _, list := range sources {
			applies := list.client == server.source.client && (list.scope != checkout || server.FromCheckout())
			server.Disabled = server.Disabled || applies && list.disabled.disable(*server)
		}
	}
}
