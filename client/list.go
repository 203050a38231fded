package client

import (
	"cmp"
	"context"
	"hash/maphash"
	"iter"

	"github.com/mcpview/mcpview/client/internal/decode"
	"github.com/mcpview/mcpview/client/internal/deviation"
	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/resource"
)

// listKind describes one kind of listing.
type listKind[T any] struct {
	decode.List[T]
	topic     resource.Topic
	isOffered func(resource.Offers) bool
	// key identifies an entry, and digest differs when the entry does.
	key    func(*T) string
	digest func(*T) uint64
	// duplicate and refused are the deviations of an entry seen twice, and of a method not found.
	duplicate, refused *deviation.Kind
}

var seed = maphash.MakeSeed()

func hash(text string) uint64 { return maphash.String(seed, text) }

func offersResources(o resource.Offers) bool     { return o.Resources }
func resourceKey(r *resource.Resource) string    { return r.URI }
func resourceDigest(r *resource.Resource) uint64 { return maphash.Comparable(seed, *r) }

var (
	resourceList = &listKind[resource.Resource]{
		List: decode.Resources, topic: resource.ResourcesTopic, isOffered: offersResources,
		key: resourceKey, digest: resourceDigest,
		duplicate: deviation.DuplicateURI, refused: deviation.RefusedCapability,
	}
	directoryList = &listKind[resource.Resource]{
		List: decode.Directory, isOffered: func(o resource.Offers) bool { return o.Directories },
		key:       resourceKey,
		duplicate: deviation.DuplicateURI, refused: deviation.RefusedCapability,
	}
	templateList = &listKind[resource.Template]{
		List: decode.Templates, topic: resource.ResourcesTopic, isOffered: offersResources,
		key:       func(t *resource.Template) string { return t.URITemplate },
		digest:    func(t *resource.Template) uint64 { return hash(t.Raw) },
		duplicate: deviation.DuplicateURI, refused: deviation.MissingTemplates,
	}
	toolList = &listKind[resource.Tool]{
		List: decode.Tools, topic: resource.ToolsTopic, isOffered: func(o resource.Offers) bool { return o.Tools },
		key:       func(t *resource.Tool) string { return t.Name },
		digest:    func(t *resource.Tool) uint64 { return hash(t.Raw) },
		duplicate: deviation.DuplicateName, refused: deviation.RefusedCapability,
	}
	skillList = &listKind[resource.Skill]{
		List: decode.Skills, isOffered: func(o resource.Offers) bool { return o.Skills },
		key:       func(s *resource.Skill) string { return s.URI },
		duplicate: deviation.DuplicateURI, refused: deviation.RefusedCapability,
	}
	promptList = &listKind[resource.Prompt]{
		List: decode.Prompts, topic: resource.PromptsTopic,
		isOffered: func(o resource.Offers) bool { return o.Prompts },
		key:       func(p *resource.Prompt) string { return p.Name },
		digest:    func(p *resource.Prompt) uint64 { return hash(p.Raw) },
		duplicate: deviation.DuplicateName, refused: deviation.RefusedCapability,
	}
)

// Resources yields the server's resources as they arrive, each URI once, and then the files of skills and the pages of
// apps that it does not list. An error comes last, after what was got.
// What the server does not offer is empty.
func (c *Conn) Resources(ctx context.Context) iter.Seq2[[]resource.Resource, error] {
	return pagesOf(ctx, c.listResources)
}

// ListedResources is Resources without the files of skills and the pages of apps, so it sends only resources/list.
func (c *Conn) ListedResources(ctx context.Context) iter.Seq2[[]resource.Resource, error] {
	return resourceList.all(ctx, c, "")
}

// Skills lists the server's skills. With an error it still returns those that it got. The slice must not be changed.
func (c *Conn) Skills(ctx context.Context) ([]resource.Skill, error) {
	s, err := c.awaitSession(ctx, nil)
	if err != nil || !s.Identity().Offers.Skills {
		return nil, c.nameError("", err)
	}
	_, err = c.listSkillFiles(ctx, s)
	return c.ListedSkills(), err
}

// Directory is Resources for the children of a resource that IsDirectory.
func (c *Conn) Directory(ctx context.Context, uri string) iter.Seq2[[]resource.Resource, error] {
	return directoryList.all(ctx, c, uri)
}

// Templates is Resources for resource templates.
func (c *Conn) Templates(ctx context.Context) iter.Seq2[[]resource.Template, error] {
	return templateList.all(ctx, c, "")
}

// Tools is Resources for tools.
func (c *Conn) Tools(ctx context.Context) iter.Seq2[[]resource.Tool, error] {
	return toolList.all(ctx, c, "")
}

// Prompts is Resources for prompts.
func (c *Conn) Prompts(ctx context.Context) iter.Seq2[[]resource.Prompt, error] {
	return promptList.all(ctx, c, "")
}

// Withheld gives the URIs of the credential files that the server said it left out of its latest listing. A folder's
// URI ends in a slash. The slice must not be changed.
func (c *Conn) Withheld() []string {
	if uris := c.withheld.Load(); uris != nil {
		return *uris
	}
	return nil
}

// fetchList makes one pass through a listing, and hands its entries to emit until that returns false.
type fetchList[T any] = func(ctx context.Context, emit func([]T) bool) live.Listing

func (k *listKind[T]) fetcher(c *Conn, directory string) fetchList[T] {
	return func(ctx context.Context, emit func([]T) bool) live.Listing {
		return (&pager[T]{kind: k, conn: c, directory: directory, emit: emit}).run(ctx)
	}
}

func (k *listKind[T]) all(ctx context.Context, c *Conn, directory string) iter.Seq2[[]T, error] {
	return pagesOf(ctx, k.fetcher(c, directory))
}

func pagesOf[T any](ctx context.Context, fetch fetchList[T]) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		wanted := true
		listing := fetch(ctx, func(items []T) bool {
			wanted = yield(items, nil)
			return wanted
		})
		if err := cmp.Or(listing.Err, listing.Gap); err != nil && wanted {
			yield(nil, err)
		}
	}
}

// followed is the kind as package live takes it.
func (k *listKind[T]) followed(fetch fetchList[T]) live.List[T] {
	return live.List[T]{Topic: k.topic, IsOffered: k.isOffered, Digest: k.digest, Fetch: fetch}
}
