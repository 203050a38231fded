package config

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/support/launch"
)

// helperTimeout is the one that Claude Code has.
const helperTimeout = 10 * time.Second

// addHelperHeaders runs Claude Code's headersHelper, a shell command that prints headers as a JSON object.
// Only Target may call it, once the definition is known to be allowed.
func (s Server) addHelperHeaders(target *client.Target) error {
	ctx, cancel := context.WithTimeout(context.Background(), helperTimeout)
	defer cancel()
	cmd := launch.Shell(ctx, s.entry.HeadersHelper)
	// A helper for every project must not find a checkout's script of the same name.
	cmd.Dir = filepath.Dir(s.source.path)
	if s.source.inProject || s.isLocal {
		cmd.Dir = s.source.workspace
	}
	cmd.Env = append(cmd.Environ(), "CLAUDE_CODE_MCP_SERVER_NAME="+s.Name, "CLAUDE_CODE_MCP_SERVER_URL="+target.URL,
		claudeCode.projectVariable+"="+s.source.workspace)
	cmd.WaitDelay = time.Second // It may leave a process behind that holds its output open.
	output, err := cmd.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case err != nil && ctx.Err() != nil:
		return fmt.Errorf("its headersHelper did not end in %v", helperTimeout)
	case failed:
		return fmt.Errorf("its headersHelper failed (%w): %.300s", err, bytes.TrimSpace(exit.Stderr))
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("its headersHelper: %w", err)
	}
	var headers map[string]string
	if json.Unmarshal(output, &headers) != nil { // The error would quote a secret.
		return errors.New("its headersHelper did not print a JSON object of strings")
	}
	for name, value := range headers {
		target.Header.Set(name, value)
	}
	return nil
}
