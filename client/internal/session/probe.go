package session

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/resource"
)

// ProbeLimit is how long a request that only looks for faults is waited for.
const ProbeLimit = 2 * time.Second

// Probe asks for a resource and a skill that do not exist and for methods that the server has not declared, and
// records what is wrong with the answers. The methods may crash a faulty server.
func (s *Session) Probe(ctx context.Context, missingURI string) error {
	if s.Identity().Offers.Resources {
		_, err := s.exchange(ctx, request{method: methodRead, params: param("uri", missingURI), timeout: ProbeLimit})
		if !isUnknownMethod(err) {
			s.checkNotFoundCode(missingURI, err)
		}
	} else {
		s.probeUndeclaredResources(ctx)
	}
	if s.Identity().Offers.Skills {
		s.probeMissingSkill(ctx)
	}
	if s.modern() {
		return nil
	}
	// Clients that prefer the modern era open with this one.
	const what = methodDiscover + ", like any unknown method,"
	_, err := s.exchange(ctx, request{method: methodDiscover, timeout: ProbeLimit})
	_, refused := errors.AsType[*resource.RPCError](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, resource.ErrTimeout):
		s.options.Deviations.Add(deviation.UnansweredRequest, "", what, "is not answered")
	case err != nil && !refused:
		s.options.Deviations.Add(deviation.MishandledUnknown, "", what, "fails:", err.Error())
	}
	return nil
}

// probeUndeclaredResources finds the server that has resources, and only forgot to say so.
func (s *Session) probeUndeclaredResources(ctx context.Context) {
	result, _ := s.exchange(ctx, request{method: decode.Resources.Method, timeout: ProbeLimit})
	for range result.Get("resources").Elements() {
		s.options.Deviations.Add(deviation.UndeclaredCapability, "", decode.Resources.Method,
			"has entries, but the resources capability is not declared, so no client will ask for them")
		return
	}
}

func (s *Session) probeMissingSkill(ctx context.Context) {
	const uri, want = "skill://no-such-skill/" + resource.SkillMainFile, resource.CodeInvalidParams
	_, err := s.exchange(ctx, request{method: methodSkill, params: param("uri", uri), timeout: ProbeLimit})
	refusal, refused := errors.AsType[*resource.RPCError](err)
	switch {
	case isUnknownMethod(err):
		s.options.Deviations.Refused("", methodSkill)
	case refused && refusal.Code != want:
		s.options.Deviations.Add(deviation.WrongNotFound, uri,
			"a missing skill gives error", strconv.Itoa(refusal.Code), "instead of", strconv.Itoa(want))
	}
}
