package embeddedserver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/lenient"
)

// position is all that a cursor holds, so that any replica can continue a listing.
type position struct {
	// provider is an index, or failed.
	provider int
	cursor   string
}

// failed marks the cursor of a listing that ends in an error. The hook
// that fills a page cannot return an error, so the request for the next page does.
const failed = -1

// mcp-go refuses a cursor that is not standard base64.
func (p position) encode() mcp.Cursor {
	return mcp.Cursor(base64.StdEncoding.EncodeToString(fmt.Appendf(nil, "%d:%s", p.provider, p.cursor)))
}

func decodePosition(cursor mcp.Cursor, providers int) (position, bool) {
	if cursor == "" {
		return position{}, true
	}
	plain, err := base64.StdEncoding.DecodeString(string(cursor))
	number, rest, found := strings.Cut(string(plain), ":")
	provider, numberErr := strconv.Atoi(number)
	valid := err == nil && numberErr == nil && found && provider >= failed && provider < providers
	return position{provider, rest}, valid
}

// handleListing fills pages in a hook: mcp-go's own listing sorts every resource for every page.
func (s *Server) handleListing(hooks *server.Hooks) {
	hooks.AddOnRequestInitialization(func(_ context.Context, _, message any) error {
		raw, _ := message.(stdjson.RawMessage)
		var request struct {
			Params struct {
				Cursor mcp.Cursor `json:"cursor"`
			} `json:"params"`
		}
		if bytes.Contains(raw, []byte(`"cursor"`)) && json.Unmarshal(raw, &request) == nil {
			if at, ok := decodePosition(request.Params.Cursor, len(s.providers)); ok && at.provider == failed {
				return errors.New(at.cursor)
			}
		}
		return nil
	})
	hooks.AddBeforeListResources(func(ctx context.Context, _ any, request *mcp.ListResourcesRequest) {
		if _, ok := decodePosition(request.Params.Cursor, len(s.providers)); !ok {
			request.Params.Cursor = "?" // makes mcp-go answer "invalid params"
		}
		s.hearListChanges(ctx)
	})
	hooks.AddAfterListResources(s.fillPage)
}

func (s *Server) fillPage(
	ctx context.Context, _ any, request *mcp.ListResourcesRequest, result *mcp.ListResourcesResult,
) {
	at, _ := decodePosition(request.Params.Cursor, len(s.providers))
	entries, next, problems := s.page(ctx, at)
	s.hub.fetched.Add(int64(len(entries)))
	result.Resources, result.NextCursor = wireResources(entries), next
	if len(problems) > 0 {
		result.EnsureResultMeta().SetMetaField(resource.MetaProblems, problems)
	}
	if next == "" {
		s.reportWithheld(result)
	}
}

// List returns a page exactly as a client gets it. Entries may come with an error that names a gap.
func (s *Server) List(ctx context.Context, cursor string) (entries []resource.Resource, next string, err error) {
	at, ok := decodePosition(mcp.Cursor(cursor), len(s.providers))
	if !ok || at.provider == failed {
		return nil, "", errors.New("the cursor is not valid")
	}
	entries, following, problems := s.page(ctx, at)
	if len(problems) > 0 {
		err = errors.New(strings.Join(problems, "; "))
	}
	if at, _ := decodePosition(following, len(s.providers)); at.provider == failed {
		following = ""
	}
	return entries, string(following), cmp.Or(ctx.Err(), err)
}

// reportWithheld adds to the last page what was left out on purpose. An empty list replaces an earlier one.
func (s *Server) reportWithheld(result *mcp.ListResourcesResult) {
	all := []string{}
	for _, provider := range s.providers {
		withholder, ok := provider.(Withholder)
		if !ok {
			continue
		}
		if uris, reported := withholder.Withheld(); reported {
			all = append(all, uris...)
			result.EnsureResultMeta().SetMetaField(resource.MetaWithheld, all)
		}
	}
}

// page joins the providers' pages until one of them has more to give.
func (s *Server) page(
	ctx context.Context, at position,
) (entries []resource.Resource, next mcp.Cursor, problems []string) {
	failures := 0
	for ; next == "" && at.provider < len(s.providers); at = (position{provider: at.provider + 1}) {
		found, cursor, err := listSafely(ctx, s.providers[at.provider], at.cursor)
		if err != nil && ctx.Err() != nil {
			return entries, at.encode(), nil
		}
		if err != nil {
			if _, known := s.warned.LoadOrStore(err.Error(), true); !known {
				s.warn(err)
			}
			problems = append(problems, s.explain(err))
			if !errors.Is(err, ErrPartial) {
				failures++
			}
		}
		if s.options.Mask {
			found = maskEntries(found)
		}
		if entries == nil {
			entries = found
		} else {
			entries = append(entries, found...)
		}
		if cursor != "" {
			next = position{at.provider, cursor}.encode()
		}
	}
	// Short of this, only Warn and the page's _meta tell of a gap, since many clients drop a listing that fails.
	if len(problems) > 0 && len(entries) == 0 && failures == len(s.providers) {
		return entries, position{failed, strings.Join(problems, "; ")}.encode(), problems
	}
	if next == "" {
		s.listed.Store(true)
	}
	return entries, next, problems
}

func listSafely(
	ctx context.Context, provider Provider, cursor string,
) (entries []resource.Resource, next string, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("listing %s failed: %v", strings.Join(provider.Prefixes(), ", "), cause)
		}
	}()
	return provider.List(ctx, cursor)
}

// listEverything makes the providers watch all that they list. A client may listen
// here for changes to a list that it fetched from another replica.
func (s *Server) listEverything() {
	defer crash.Guard()
	for at := (position{}); !s.listed.Load() && s.ctx.Err() == nil; {
		_, next, _ := s.page(s.ctx, at)
		at, _ = decodePosition(next, len(s.providers))
		if at.provider == failed {
			return
		}
	}
}

// wireResources converts a page to mcp-go's types. What they point to is allocated once for the whole page.
func wireResources(entries []resource.Resource) []mcp.Resource {
	resources := make([]mcp.Resource, len(entries))
	details := make([]struct {
		size        int64
		annotations mcp.Annotations
	}, len(entries))
	for i := range entries {
		entry, wire, detail := &entries[i], &resources[i], &details[i]
		*wire = mcp.Resource{
			URI: entry.URI, Name: entry.Name, Title: entry.Title, Description: entry.Description,
			MIMEType: entry.MIMEType,
		}
		if entry.Size != resource.UnknownSize {
			detail.size = entry.Size
			wire.Size = &detail.size
		}
		if entry.Annotations != (resource.Annotations{}) {
			detail.annotations = wireAnnotations(entry.Annotations)
			wire.Annotations = &detail.annotations
		}
		if entry.Raw != "" {
			wire.Meta = &mcp.Meta{AdditionalFields: wireMeta(entry.Meta())}
		}
	}
	return resources
}

func wireAnnotations(hints resource.Annotations) (wire mcp.Annotations) {
	wire.LastModified = string(resource.NewTimestamp(hints.Modified()))
	if hints.HasPriority {
		wire.Priority = new(float64(hints.Priority))
	}
	for _, role := range []resource.Audience{resource.ForUser, resource.ForAssistant} {
		if hints.Audience&role != 0 {
			wire.Audience = append(wire.Audience, mcp.Role(role.String()))
		}
	}
	return wire
}

// wireMeta takes a _meta object apart, since mcp-go holds one as a map.
func wireMeta(meta jsontext.Value) map[string]any {
	members := map[string]any{}
	for name, value := range lenient.Value(meta).Members() {
		members[name] = stdjson.RawMessage(value)
	}
	return members
}
