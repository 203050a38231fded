package schema

import (
	"errors"
	"regexp"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A pattern that backtracks can take endless time, so all those of one validation share this much.
const (
	basePatternTime    = time.Second
	patternTimePerByte = time.Microsecond
)

var errSlowPattern = errors.New("a pattern of its schema takes too long to match, so it could not be checked")

// compilePattern prefers Go's engine, whose time is linear. JSON Schema's patterns are those of
// ECMAScript, which also has lookaround, back-references and \uXXXX.
func (s *Schema) compilePattern(pattern string) (jsonschema.Regexp, error) {
	if compiled, err := regexp.Compile(pattern); err == nil {
		return compiled, nil
	}
	compiled, err := regexp2.Compile(pattern, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil {
		return nil, err
	}
	return backtrackingPattern{compiled, &s.patternTime}, nil
}

// backtrackingPattern is used only while its Schema is locked.
type backtrackingPattern struct {
	*regexp2.Regexp
	timeLeft *time.Duration
}

// MatchString panics when time is up, which is the only way to stop the validator.
func (p backtrackingPattern) MatchString(text string) bool {
	started := time.Now()
	p.MatchTimeout = *p.timeLeft
	matches, err := p.Regexp.MatchString(text)
	*p.timeLeft -= time.Since(started)
	if err != nil || *p.timeLeft <= 0 {
		panic(errSlowPattern)
	}
	return matches
}
