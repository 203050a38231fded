package resource

// SeverityInfo marks what is worth knowing, and no fault of the server's author.
const SeverityInfo Severity = "info"
