// Package schema reads the JSON Schemas that servers publish: it validates
// documents, lays schemas out as fields and describes them for people. It also turns typed text into a tool's
// arguments, and checks those before a call.
//
// A schema may come from anyone. No reference outside it is followed, and the work on it is bounded.
package schema

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// maxViolations is the most that one validation reports.
const maxViolations = 100

// A few nested references can ask for endless work, so a validation may apply
// only this many subschemas.
const (
	baseSteps    = 200_000
	stepsPerByte = 20
)

// Schema is a compiled JSON Schema. It is safe for concurrent use.
type Schema struct {
	compiled *jsonschema.Schema
	mu       sync.Mutex
	// steps and patternTime are what is left for the validation under way.
	steps       stepBudget
	patternTime time.Duration
}

// Violation is one way in which a document breaks its schema.
type Violation struct {
	// Pointer is the JSON Pointer of the value at fault; empty for the whole document.
	Pointer, Message string
}

func (v Violation) String() string {
	if v.Pointer == "" {
		return v.Message
	}
	return v.Pointer + ": " + v.Message
}

// Compile prepares a schema, which is draft 2020-12 unless it names another.
// References to files or other hosts are never followed, and are errors.
func Compile(source jsontext.Value) (*Schema, error) { return compile(source, false) }

func compile(source jsontext.Value, assertFormats bool) (schema *Schema, err error) {
	defer func() {
		// The library panics on numbers with absurd exponents.
		if recover() != nil {
			schema, err = nil, errors.New("the schema is too complex to use")
		}
	}()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	schema = &Schema{}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(noLoader{})
	compiler.UseRegexpEngine(schema.compilePattern)
	if assertFormats {
		compiler.AssertFormat()
	}
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "mcpview:steps",
		Compile: func(*jsonschema.CompilerContext, map[string]any) (jsonschema.SchemaExt, error) {
			return &schema.steps, nil
		},
	})
	const location = "mcpview:///schema"
	err = compiler.AddResource(location, document)
	if err == nil {
		schema.compiled, err = compiler.Compile(location)
	}
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, fmt.Errorf("the schema is invalid: %s", violations(invalid.Err)[0])
	} else if err != nil {
		return nil, fmt.Errorf("the schema is unusable: %w", err)
	}
	return schema, nil
}

// Validate returns what is wrong with a JSON document, ordered by pointer.
func (s *Schema) Validate(document string) []Violation {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resetBudget(len(document))
	found, _ := s.validate(document)
	return found
}

// ValidateLines is Validate for JSON Lines. Each line that is not blank is a document, and is named in its violations.
func (s *Schema) ValidateLines(text string) (found []Violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.resetBudget(len(text))
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.TrimSpace(line) == "" {
			continue
		}
		ofLine, gaveUp := s.validate(line)
		for _, violation := range ofLine {
			violation.Message += fmt.Sprintf(" (line %d)", number)
			found = append(found, violation)
		}
		if gaveUp || len(found) >= maxViolations {
			break
		}
	}
	return found[:min(len(found), maxViolations)]
}

func (s *Schema) resetBudget(size int) {
	s.steps = stepBudget(baseSteps + stepsPerByte*int64(size))
	s.patternTime = basePatternTime + patternTimePerByte*time.Duration(size)
}

func (s *Schema) validate(document string) (found []Violation, gaveUp bool) {
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(strings.TrimPrefix(document, "\uFEFF")))
	if err != nil {
		return []Violation{{Message: "not JSON: " + err.Error()}}, false
	}
	defer func() {
		switch recover() {
		case nil:
		case errSlowPattern:
			found, gaveUp = []Violation{{Message: errSlowPattern.Error()}}, true
		default:
			found, gaveUp = []Violation{{Message: "too complex to check against its schema"}}, true
		}
	}()
	return violations(s.compiled.Validate(value)), false
}

// stepBudget is called for every subschema that is applied. A panic is the only way to stop the library.
type stepBudget int64

func (b *stepBudget) Validate(*jsonschema.ValidatorContext, any) {
	*b--
	if *b < 0 {
		panic("out of steps")
	}
}

type noLoader struct{}

func (noLoader) Load(string) (any, error) {
	return nil, errors.New("references outside the schema are not followed")
}

func violations(err error) []Violation {
	if err == nil {
		return nil
	}
	root, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return []Violation{{Message: err.Error()}}
	}
	found := explain(root, message.NewPrinter(language.English))
	slices.SortFunc(found, func(a, b Violation) int {
		return cmp.Or(cmp.Compare(a.Pointer, b.Pointer), cmp.Compare(a.Message, b.Message))
	})
	found = slices.Compact(found)
	return found[:min(len(found), maxViolations)]
}

// explain flattens the library's tree of errors, putting each at the value to be changed.
func explain(failure *jsonschema.ValidationError, printer *message.Printer) (found []Violation) {
	var at jsontext.Pointer
	for _, token := range failure.InstanceLocation {
		at = at.AppendToken(token)
	}
	each := func(names []string, message string) []Violation {
		for _, name := range names {
			found = append(found, Violation{string(at.AppendToken(name)), message})
		}
		return found
	}
	switch cause := failure.ErrorKind.(type) {
	case *kind.Required:
		return each(cause.Missing, "is required")
	case *kind.AdditionalProperties:
		return each(cause.Properties, "is not allowed")
	case *kind.AnyOf, *kind.OneOf:
		if len(failure.Causes) > 0 {
			return explainAlternatives(failure, string(at), printer)
		}
	}
	for _, cause := range failure.Causes {
		found = append(found, explain(cause, printer)...)
	}
	if len(found) == 0 {
		return []Violation{{string(at), failure.ErrorKind.LocalizedString(printer)}}
	}
	return found
}

// explainAlternatives reports the one alternative of the value's own type if
// there is just one, as with an optional value, and otherwise sums them up.
func explainAlternatives(failure *jsonschema.ValidationError, at string, printer *message.Printer) []Violation {
	candidates := slices.DeleteFunc(slices.Clone(failure.Causes), func(cause *jsonschema.ValidationError) bool {
		_, wrongType := cause.ErrorKind.(*kind.Type)
		return wrongType
	})
	if len(candidates) == 1 {
		return explain(candidates[0], printer)
	}
	if len(candidates) == 0 {
		candidates = failure.Causes
	}
	var reasons []string
	for _, cause := range candidates[:min(len(candidates), 4)] {
		first := explain(cause, printer)[0]
		first.Pointer = strings.TrimPrefix(first.Pointer, at)
		reasons = append(reasons, fmt.Sprintf("%.200s", first))
	}
	return []Violation{{at, "matches no alternative: " + strings.Join(slices.Compact(reasons), "; ")}}
}
