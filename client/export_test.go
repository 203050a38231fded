package client

// The limits of a listing, for the tests that reach them.
const MaxPages, MaxEntries, MaxEmptyPages = maxPages, maxEntries, maxEmptyPages
