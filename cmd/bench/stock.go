package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
)

// runStockClient is the baseline: what a few lines on mcp-go's typed client do.
func runStockClient(args []string) error {
	if len(args) < 3 {
		return errors.New("usage: stock-client METHOD URI COMMAND [ARG...]")
	}
	ctx, out := context.Background(), bufio.NewWriterSize(os.Stdout, 64<<10)
	c, err := client.NewStdioMCPClient(args[2], nil, args[3:]...)
	if err != nil {
		return err
	}
	defer c.Close()
	if _, err := c.Initialize(ctx, mcp.InitializeRequest{}); err != nil {
		return err
	}
	if args[0] == listMethod {
		listed, err := c.ListResources(ctx, mcp.ListResourcesRequest{})
		if err != nil {
			return err
		}
		for _, resource := range listed.Resources {
			fmt.Fprintln(out, resource.URI)
		}
		return out.Flush()
	}
	read, err := c.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: args[1]}})
	if err != nil {
		return err
	}
	for _, part := range read.Contents {
		if text, ok := part.(mcp.TextResourceContents); ok {
			_, _ = out.WriteString(text.Text) // Flush returns the error.
		}
	}
	return out.Flush()
}
