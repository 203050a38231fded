package resource

// The keys that mcpview's own server adds to a result's _meta, and to its experimental capabilities.
const (
	// MetaPolling is true when the server finds changes only by looking from time to time.
	MetaPolling = "mcpview/polling"
	// MetaProblems lists what a listing had to leave out.
	MetaProblems = "mcpview/problems"
	// MetaWithheld lists the credential files that a listing leaves out on purpose.
	MetaWithheld = "mcpview/withheld"
	// MetaRoots has the URIs whose subscriptions together cover all that is listed.
	MetaRoots = "mcpview/roots"
)
