package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/signal"
	"github.com/mcpview/mcpview/client/transport"
)

// Read reads one resource. If it is missing, the error is resource.ErrNotFound.
func (s *Session) Read(ctx context.Context, uri string) (decode.Contents, error) {
	if !s.Identity().Offers.Resources {
		return decode.Contents{}, fmt.Errorf("%w: the server offers no resources", resource.ErrNotFound)
	}
	started := time.Now()
	result, asked, err := s.exchangeRead(ctx, uri)
	if err != nil {
		return decode.Contents{Asked: asked}, s.withOutput(ctx, s.readError(uri, err), started)
	}
	if err := result.CheckComplete(methodRead); err != nil {
		return decode.Contents{Asked: asked}, err
	}
	contents, err := s.Decoder().Contents(uri, result)
	contents.Asked = asked
	if err == nil && s.Identity().Offers.Skills {
		contents.Reading.Skill = s.options.CheckSkill(ctx, s, uri, contents.Reading)
	}
	return contents, err
}

// withOutput adds to a server's failure what its process printed meanwhile, which often has the real cause.
func (s *Session) withOutput(ctx context.Context, err error, since time.Time) error {
	_, refused := errors.AsType[*resource.RPCError](err)
	isServersFault := errors.Is(err, resource.ErrTimeout) ||
		refused && !errors.Is(err, resource.ErrNotFound) && !resource.NeedsCapability(err)
	if s.kind != transport.Stdio || !isServersFault {
		return err
	}
	signal.Sleep(ctx, 20*time.Millisecond) // Standard error is another pipe, and may be read later than the reply.
	if output := s.transport.Observe(since).Output; output != "" {
		return &resource.OutputError{Failure: err, Output: output}
	}
	return err
}

// Skill asks for the entry of one skill.
func (s *Session) Skill(ctx context.Context, uri string) (*resource.Skill, error) {
	result, err := s.exchange(ctx, request{method: methodSkill, params: param("uri", uri)})
	if isUnknownMethod(err) {
		s.options.Deviations.Refused(uri, methodSkill)
	}
	if err != nil {
		return nil, err
	}
	skill, usable := s.Decoder().Skill(result)
	if !usable || skill.URI != uri {
		return nil, errors.New("the reply to skills/get is not the entry of that skill")
	}
	return &skill, nil
}

// readError marks the refusal that means a missing resource, and records what is wrong with it.
func (s *Session) readError(uri string, err error) error {
	if resource.NeedsCapability(err) {
		return err
	}
	if decode.MeansNotFound(err, s.modern()) {
		s.checkNotFoundCode(uri, err)
		return fmt.Errorf("%w: %w", resource.ErrNotFound, err)
	}
	if isUnknownMethod(err) {
		s.options.Deviations.Refused(uri, methodRead)
	}
	return err
}

func (s *Session) checkNotFoundCode(uri string, err error) {
	want := decode.NotFoundCode(s.modern())
	if refusal, ok := errors.AsType[*resource.RPCError](err); ok && refusal.Code != want {
		s.options.Deviations.Add(deviation.WrongNotFound, uri,
			"a missing resource gives error", strconv.Itoa(refusal.Code), "instead of", strconv.Itoa(want))
	}
}

// Page asks for one page of a listing. The first has an empty cursor. directory is the URI whose children
// decode.Directory lists, and is ignored by the other methods.
func (s *Session) Page(ctx context.Context, method, directory string, cursor lenient.Value) (decode.Result, error) {
	var params lenient.Object
	if method == decode.Directory.Method {
		params = param("uri", directory)
	}
	result, err := s.exchange(ctx, request{method: method, params: params.With("cursor", lenient.Value(cursor.JSON()))})
	switch {
	case err == nil:
		return result, result.CheckComplete(method)
	case method == decode.Directory.Method && cursor == "" && !isUnknownMethod(err):
		return result, s.readError(directory, err)
	}
	return result, err
}

// Call runs a tool, exactly once. arguments must be valid JSON. onProgress may be nil.
func (s *Session) Call(
	ctx context.Context, tool *resource.Tool, arguments jsontext.Value, onProgress func(resource.Progress),
) (*resource.Reading, error) {
	if !s.Identity().Offers.Tools {
		return nil, fmt.Errorf("%w: the server offers no tools", resource.ErrNotFound)
	}
	if onProgress == nil {
		onProgress = func(resource.Progress) {} // Progress still keeps the call from timing out.
	}
	params := param("name", tool.Name).With("arguments", oneLine(lenient.Value(arguments)))
	if tool.NeedsTask && s.Identity().RunsTasks && !s.modern() {
		params = params.With("task", `{}`)
	}
	req := request{method: methodCall, params: params, onProgress: onProgress}
	if s.Decoder().HasArgumentHeaders(tool) {
		req.header = mcp.GenerateParamHeaders(&mcp.Tool{RawInputSchema: []byte(tool.InputSchema)}, params.AppendTo(nil))
	}
	result, _, err := s.exchangeWithInput(ctx, req)
	if task, started := decode.StartedTask(result); started {
		result, err = s.awaitTask(ctx, task, onProgress)
	}
	if err := cmp.Or(err, result.CheckComplete(methodCall)); err != nil {
		return nil, err
	}
	return s.Decoder().ToolResult(result)
}

// Prompt gets the messages of a prompt.
func (s *Session) Prompt(ctx context.Context, name string, arguments map[string]string) (*resource.Reading, error) {
	if !s.Identity().Offers.Prompts {
		return nil, fmt.Errorf("%w: the server offers no prompts", resource.ErrNotFound)
	}
	// No arguments are sent as {}, since some servers refuse a request without them.
	params := param("name", name).With("arguments", lenient.Encode(arguments))
	result, _, err := s.exchangeWithInput(ctx, request{method: methodPrompt, params: params})
	if err := cmp.Or(err, result.CheckComplete(methodPrompt)); err != nil {
		return nil, err
	}
	return s.Decoder().PromptMessages(result)
}

// Complete returns the server's suggestions, or none if it makes none.
func (s *Session) Complete(ctx context.Context, completion resource.Completion) ([]string, error) {
	if !s.Identity().Offers.Completions {
		return nil, nil
	}
	ref := param("type", "ref/resource").With("uri", lenient.Quote(completion.Template))
	if completion.Prompt != "" {
		ref = param("type", "ref/prompt").With("name", lenient.Quote(completion.Prompt))
	}
	argument := param("name", completion.Argument).With("value", lenient.Quote(completion.Value))
	params := lenient.Object{}.With("ref", ref.Value()).With("argument", argument.Value())
	if len(completion.Context) > 0 { // The first revisions have no context.
		params = params.With("context", lenient.Object{}.With("arguments", lenient.Encode(completion.Context)).Value())
	}
	result, err := s.exchange(ctx, request{method: methodComplete, params: params})
	switch {
	case isUnknownMethod(err):
		if s.protocol() != resource.Protocols[0] { // In that revision it could not be declared.
			s.options.Deviations.Refused(completion.Template, methodComplete)
		}
		return nil, nil
	case err != nil:
		return nil, err
	}
	return result.Get("completion").Get("values").Words(), result.CheckComplete(methodComplete)
}
