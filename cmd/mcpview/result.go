package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
)

// invocationFlags are those of call and prompt.
type invocationFlags struct {
	args string
	part uint
}

func (f *invocationFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.args, "args", "",
		"take the arguments from this `JSON` object, or - for standard input; KEY=VALUE overrides it")
	cmd.Flags().UintVar(&f.part, "part", 0, "print only part `N` of the result, counted from 1, exactly as it is")
}

// maxArguments keeps an endless pipe from filling memory.
const maxArguments = 64 << 20

// base is the JSON of --args.
func (f *invocationFlags) base() (string, error) {
	if f.args != "-" {
		return f.args, nil
	}
	data, err := io.ReadAll(io.LimitReader(os.Stdin, maxArguments+1))
	if len(data) > maxArguments {
		return "", usageError("--args takes at most 64 MiB")
	}
	text, isText := content.Decode(resource.Part{Data: string(data), Blob: true})
	if err == nil && (!isText || strings.TrimSpace(text) == "") {
		return "", usageError("--args - found no JSON on standard input")
	}
	return text, err
}

// printResult prints what a tool or prompt returned: all of it, or one part counted from 1.
func (a *app) printResult(conn *client.Conn, result *resource.Reading, only uint) error {
	parts := result.Parts
	switch {
	case only > 0 && only <= uint(len(parts)):
		return a.printResourcePart(conn, parts[only-1])
	case only > 0:
		// The call cannot be taken back, so its result is printed all the same.
		count := content.Count(len(parts), "part")
		defer a.warn(fmt.Errorf("%s: the result has %s, so --part %d was ignored", conn.Name(), count, only))
	}
	if a.json {
		return a.printWithServer(result.Wire(), conn)
	}
	if len(parts) == 1 && parts[0].Role == "" && !parts[0].Link && !a.onTerminal {
		return a.printText(parts[0].Data)
	}
	var out strings.Builder
	for i, part := range parts {
		if part.Role != "" {
			if i > 0 {
				out.WriteByte('\n')
			}
			fmt.Fprintln(&out, a.styled(styleCyan, content.Safe(strings.TrimSpace("["+part.Role+"] "+part.URI))))
		}
		text, isText := content.Decode(part)
		switch {
		case part.Link:
			text = content.Safe(part.URI)
		case !isText && part.Blob:
			kind := content.Safe(cmp.Or(part.MIMEType, "binary"))
			const placeholder = "[%s, %s: --part %d prints it, and --json has it]"
			text = a.styled(styleFaint, fmt.Sprintf(placeholder, kind, content.Size(len(part.Data)), i+1))
		case a.onTerminal:
			text = content.SafeText(cmp.Or(text, part.Data))
		default:
			text = cmp.Or(text, part.Data)
		}
		fmt.Fprintln(&out, strings.TrimSuffix(text, "\n"))
	}
	_, err := a.stdout.WriteString(out.String())
	return err
}
