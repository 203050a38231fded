package schema

// MaxViolations lets tests reach the limit.
const MaxViolations = maxViolations
