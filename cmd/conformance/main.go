// Command conformance is the client that the official MCP conformance suite
// runs. It plays a user of mcpview's own client and logins: .ci/conformance-client starts it.
package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/auth"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/schema"
	"github.com/mcpview/mcpview/client/wirelog"
)

// scenario is what the suite tells the client.
type scenario struct {
	ClientID     string `json:"client_id"`
	ClientSecret string `json:"client_secret"`
	PrivateKey   string `json:"private_key_pem"`
	Calls        []struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
	} `json:"toolCalls"`
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: conformance URL")
		os.Exit(2)
	}
	if err := run(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(address string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 25*time.Second)
	defer cancel()
	var given scenario
	if text := os.Getenv("MCP_CONFORMANCE_CONTEXT"); text != "" {
		if err := json.Unmarshal([]byte(text), &given); err != nil {
			return err
		}
	}
	dir, err := os.MkdirTemp("", "mcpview-conformance")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	session, err := newSession(address, dir, given)
	if err != nil {
		return err
	}
	// The revision is left to be negotiated, as it is for a user.
	target := client.Target{Name: "suite", URL: address, Auth: session}
	conn := client.Connect(target, client.Options{Input: acceptDefaults, Log: wirelog.New(os.Stderr)})
	defer conn.Close()
	for {
		if err := explore(ctx, conn, given); !errors.Is(err, resource.ErrNeedsLogin) {
			return err
		}
		if err := session.Login(ctx, client.LoginPrompt{Visit: approve}); err != nil {
			return err
		}
		conn.Reconnect()
	}
}

func newSession(address, dir string, given scenario) (*auth.Session, error) {
	options := auth.Options{
		ServerURL: address, ClientID: given.ClientID, ClientSecret: given.ClientSecret, Dir: dir,
		MetadataURL:       "https://conformance-test.local/client-metadata.json",
		ClientCredentials: strings.Contains(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "client-credentials"),
	}
	err := os.Setenv("MCPVIEW_KEYRING", "off")
	if err == nil && given.PrivateKey != "" {
		options.PrivateKeyFile = filepath.Join(dir, "key.pem")
		err = os.WriteFile(options.PrivateKeyFile, []byte(given.PrivateKey), 0o600)
	}
	return auth.New(options), err
}

// approve does what the user's web browser would. The suite's login page redirects to the callback at once.
func approve(address string) {
	response, err := http.Get(address)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return
	}
	response.Body.Close()
}

// explore uses everything that the server offers, once.
func explore(ctx context.Context, conn *client.Conn, given scenario) error {
	if err := conn.Ready(ctx); err != nil {
		return err
	}
	var tools []resource.Tool
	collect := func(tool resource.Tool) error {
		tools = append(tools, tool)
		return nil
	}
	if err := each(conn.Tools(ctx), collect); err != nil {
		return err
	}
	for _, tool := range tools {
		if err := call(ctx, conn, tool, tools[0], given); err != nil {
			return err
		}
	}
	get := func(prompt resource.Prompt) error {
		_, err := conn.GetPrompt(ctx, prompt.Name, nil)
		return err
	}
	return errors.Join(readResources(ctx, conn), each(conn.Prompts(ctx), get))
}

// readResources stops at a file of a skill that fails verification, as a host must. In the scenario about fetching
// ahead of need, the user only lists.
func readResources(ctx context.Context, conn *client.Conn) error {
	onlyLists := strings.HasSuffix(os.Getenv("MCP_CONFORMANCE_SCENARIO"), "no-prefetch")
	var listed []resource.Resource
	err := each(conn.Resources(ctx), func(r resource.Resource) error {
		listed = append(listed, r)
		return nil
	})
	if err != nil || onlyLists {
		return err
	}
	for _, r := range listed {
		reading, err := conn.Read(ctx, r.URI)
		if err != nil {
			return err
		}
		if problem := reading.SkillProblem(); problem != "" {
			return fmt.Errorf("%s: %s", r.URI, problem)
		}
	}
	return nil
}

func each[T any](pages iter.Seq2[[]T, error], use func(T) error) error {
	for page, err := range pages {
		for _, item := range page {
			err = errors.Join(err, use(item))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// call fails only when a login is needed: the suite judges the rest by what reaches it.
func call(ctx context.Context, conn *client.Conn, tool, first resource.Tool, given scenario) error {
	var pairs []schema.Pair
	for _, field := range schema.Fields(tool.InputSchema) {
		if field.Name == "schema" { // the suite wants its first tool's schema back
			pairs = append(pairs, schema.Pair{Key: field.Name, Value: string(first.InputSchema)})
		} else if field.Required {
			pairs = append(pairs, schema.Pair{Key: field.Name, Value: "1"})
		}
	}
	arguments, err := schema.Arguments(tool.InputSchema, "", pairs)
	if err == nil && given.Calls == nil {
		_, _, err = schema.Call(ctx, conn, tool, arguments, nil)
	}
	for _, scripted := range given.Calls {
		if scripted.Name == tool.Name { // these break their schemas on purpose
			_, err = conn.Call(ctx, tool, scripted.Arguments, nil)
		}
	}
	if err != nil && !errors.Is(err, resource.ErrNeedsLogin) {
		fmt.Fprintln(os.Stderr, err)
		return nil
	}
	return err
}
