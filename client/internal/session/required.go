package session

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/transport"
)

// cacheableMethods are those whose results must say how they may be cached, from 2026-07-28 on.
var cacheableMethods = []string{
	methodDiscover, methodRead, decode.Resources.Method, decode.Templates.Method, decode.Tools.Method,
	decode.Prompts.Method,
}

// checkRequiredFields records what a result lacks of the fields that 2026-07-28 requires. mcpview does without them,
// so only a check is told.
func (s *Session) checkRequiredFields(c *call) {
	if c.err != nil || !s.options.Deviations.RecordsEach() || s.kind == transport.InProcess ||
		s.Identity() == nil || !s.modern() {
		return
	}
	var lacking []string
	if !c.result.Get("resultType").IsString() {
		lacking = append(lacking, "resultType")
	}
	if slices.Contains(cacheableMethods, c.method) && !c.result.NeedsInput() {
		ttl := c.result.Get("ttlMs")
		if ms, isNumber := ttl.Number(); !isNumber || ttl.IsString() || ms < 0 {
			lacking = append(lacking, "ttlMs")
		}
		if scope := c.result.Get("cacheScope").String(); scope != "public" && scope != "private" {
			lacking = append(lacking, "cacheScope")
		}
	}
	if len(lacking) > 0 {
		aspect := "the result of " + c.method + " has no valid " + strings.Join(lacking, ", ")
		s.options.Deviations.Add(deviation.MissingResultField, "", aspect)
	}
}

// ProbeDiscover repeats the handshake of the modern era, which may have been over before a check began.
func (s *Session) ProbeDiscover(ctx context.Context) {
	if s.modern() {
		_, _ = s.exchange(ctx, request{method: methodDiscover, timeout: ProbeLimit}) // Only its fields matter.
	}
}
