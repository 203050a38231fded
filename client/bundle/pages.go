package bundle

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpview/mcpview/client/content"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/search"
)

// OnPage is the item for one page of this one.
func (i Item) OnPage(uri string) Item {
	if uri == i.Resource.URI {
		return i
	}
	// The name, type and audience hold for every page.
	i.Resource.URI, i.Resource.Size, i.Fixed = uri, resource.UnknownSize, nil
	i.Resource.Raw, i.Name = "", ""
	return i
}

// FirstPage implements search.Source.
func (i Item) FirstPage() (uri string, size int64) { return i.Resource.URI, i.Resource.Size }

// ReadPage implements search.Source.
func (i Item) ReadPage(ctx context.Context, uri string) (search.Page, error) {
	i = i.OnPage(uri)
	read, err := i.borrow(ctx)
	if err != nil {
		return search.Page{}, err
	}
	return i.page(ctx, read), nil
}

func (i Item) page(ctx context.Context, read resource.Borrowed) search.Page {
	omitted := omissionsOf(read.Reading)
	page := search.Page{Next: omitted.nextPage, Lost: omitted.lostStart(), From: i.From, To: i.To}
	parts := decodeDocuments(ctx, i, read.Reading)
	for _, part := range parts {
		page.Binary = page.Binary || !part.isText && !part.Link
		page.Converted = cmp.Or(page.Converted, part.convertedFrom)
		page.Undecoded = page.Undecoded || part.Blob && content.CheckEncoding(part.text) != nil
		page.Parts = append(page.Parts, part.text)
		page.Lost = joinNotes(page.Lost, part.lost)
	}
	if page.Converted != "" {
		page.Where = func(part, line, offset int) string { return parts[part].converted.Where(line, offset) }
	}
	if page.Converted == "" && page.Lost == "" { // Package document remembers what it has converted.
		page.Release = read.Release
	}
	return page
}

// Unsearched says what a search could not look at, or is nil.
func Unsearched(result search.Result[Item]) error {
	if result.Skipped == "" {
		return result.Err
	}
	page := result.Source.OnPage(result.URI)
	return fmt.Errorf("%s: %s was not searched in full: %s", page.Server(), page.Label(), result.Skipped)
}
