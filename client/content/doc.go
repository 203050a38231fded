// Package content decodes, classifies, lays out and compares what servers send, and makes it safe to print.
//
// It has the one rule for each of these questions: whether a part is text and in which encoding (Decode), what its
// media type is (MediaType, Sniff), and whether it is JSON (ClassifyJSON). An encoding is never guessed.
//
// AssumeEncoding sets the only state. Only what Safe and SafeText return may be written to a terminal.
package content
