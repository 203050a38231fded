package capture

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/semaphore"

	"github.com/mcpview/mcpview/client"
	"github.com/mcpview/mcpview/client/bundle"
	"github.com/mcpview/mcpview/client/mask"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/search"
	"github.com/mcpview/mcpview/client/snapshot"
	"github.com/mcpview/mcpview/client/support/lenient"
	"github.com/mcpview/mcpview/client/support/ordered"
)

const (
	// readBytes is how large the resources that are read at once may be together, by their listed sizes.
	readBytes = 64 << 20
)

// Plan says what to store of a connection that is ready.
type Plan struct {
	Conn *client.Conn
	// Resources have been listed, and ListErr is why some may be missing.
	Resources []resource.Resource
	ListErr   error
	// Patterns and Where are what they were chosen by, as typed.
	Patterns, Where []string
	Mask            bool
	// Problem is told of each thing that is recorded as missing, and Progress of each resource that is done.
	Problem  func(error)
	Progress func(done, total int)
}

// Report counts what was stored.
type Report struct {
	Resources, Templates, Tools, Prompts, Skills int
	// Secrets counts those that were masked in contents, and Unread the reads that failed.
	Secrets, Unread int
	// Withheld has the URIs of the contents that could not be masked, and LeftOut those for which Form.LeavesOut.
	Withheld, LeftOut []string
}

// taking is one run of Take.
type taking struct {
	Plan
	form   *Form
	writer *snapshot.Writer
	report Report
	// remeasured has the digest and the size of each verified file of a skill that masking has changed, by its URI.
	remeasured map[string]resource.SkillFile
}

// Take writes a snapshot. It calls no tool. With an error, what has been written is no whole snapshot.
func Take(ctx context.Context, out io.Writer, plan Plan) (Report, error) {
	t := &taking{Plan: plan, form: FormOf(ctx, plan.Conn, plan.Mask), remeasured: map[string]resource.SkillFile{}}
	entries := t.form.Entries(plan.Resources)
	t.Resources = nil
	t.writer = snapshot.NewWriter(out, t.about(entries))
	t.report.Templates = addDefinitions(t, snapshot.Template, t.Conn.Templates(ctx),
		func(template resource.Template) (string, string) { return template.URITemplate, template.Raw })
	t.report.Tools = addDefinitions(t, snapshot.Tool, t.Conn.Tools(ctx),
		func(tool resource.Tool) (string, string) { return tool.Name, tool.Raw })
	t.report.Prompts = addDefinitions(t, snapshot.Prompt, t.Conn.Prompts(ctx),
		func(prompt resource.Prompt) (string, string) { return prompt.Name, prompt.Raw })
	t.addGap(snapshot.Resource, plan.ListErr)
	t.addResources(ctx, entries)
	skills := func(yield func([]resource.Skill, error) bool) { yield(t.Conn.ListedSkills(), nil) }
	t.report.Skills = addDefinitions(t, snapshot.Skill, skills,
		func(skill resource.Skill) (string, string) { return skill.URI, t.remeasure(skill.Raw) })
	if ctx.Err() != nil {
		return t.report, ctx.Err()
	}
	return t.report, t.writer.End()
}

func (t *taking) about(entries []Entry) *resource.Snapshot {
	status := t.Conn.Status()
	about := resource.Snapshot{Name: status.ServerName, Instructions: status.Instructions, Local: t.form.isLocal}
	switch {
	case status.Snapshot != nil:
		about = *status.Snapshot
	case about.Local: // The rest would change with each release of mcpview.
		about.Capabilities, about.Files = []byte(`{"resources":{}}`), t.form.root.IsLocal()
	default:
		about.Version, about.Protocol = status.ServerVersion, status.Protocol
		about.Capabilities = withoutRoots(lenient.Value(status.Capabilities)).JSON()
	}
	about.Masked, about.Capabilities = about.Masked || t.Mask, t.form.value(about.Capabilities)
	about.Name, about.Version = t.form.Text(about.Name), t.form.Text(about.Version)
	about.Instructions, about.Where = t.form.Text(about.Instructions), slices.Concat(about.Where, t.Where)

	patterns := slices.Concat(about.Patterns, t.Patterns)
	if len(about.Patterns) > 0 && len(t.Patterns) > 0 { // No list of patterns says "both these and those".
		patterns = nil
		for _, entry := range entries {
			patterns = append(patterns, entry.URI)
		}
	}
	for i := range patterns {
		patterns[i] = t.form.pattern(patterns[i])
	}
	slices.Sort(patterns)
	about.Patterns = slices.Compact(patterns)
	return &about
}

// withoutRoots takes out the paths that another mcpview declares.
func withoutRoots(capabilities lenient.Value) lenient.Value {
	experimental := capabilities.Get("experimental")
	if experimental.Get(resource.MetaRoots) == "" {
		return capabilities
	}
	rest := experimental.Object().Without(resource.MetaRoots).Value()
	return lenient.Value(withMember(string(capabilities), "experimental", rest))
}

// addDefinitions stores a listing in the order of its keys, and returns its length.
func addDefinitions[T any](
	t *taking, kind snapshot.Kind, pages iter.Seq2[[]T, error], describe func(T) (key, raw string),
) int {
	var all [][2]string
	var failures []error
	for page, err := range pages {
		for _, definition := range page {
			key, raw := describe(definition)
			all = append(all, [2]string{t.form.Text(key), t.form.json(raw)})
		}
		failures = append(failures, err)
	}
	slices.SortFunc(all, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	for _, definition := range all {
		t.writer.Entry(kind, definition[1])
	}
	t.addGap(kind, errors.Join(failures...))
	return len(all)
}

func (t *taking) addGap(list snapshot.Kind, err error) {
	if err == nil {
		return
	}
	why := t.failure(err).Message
	if source := t.Conn.Target().Snapshot; source != nil {
		why = cmp.Or(source.Gaps[string(list)], why)
	}
	t.writer.Incomplete(list, cmp.Or(why, resource.ErrIncomplete.Error()))
	t.Problem(err)
}

// failure is masked in any snapshot, and the same from run to run.
func (t *taking) failure(err error) snapshot.Failure {
	reason := strings.TrimPrefix(resource.PublicReason(err, "the server gave no usable answer"), snapshot.UnreadPrefix)
	failure := snapshot.Failure{Message: t.Conn.MaskMessage(reason)}
	if answer, ok := errors.AsType[*resource.RPCError](err); ok {
		failure.Code = answer.Code
	}
	return failure
}

// page is the outcome of one read.
type page struct {
	entry *Entry
	// uri is the stored URI, which is the entry's for its first page.
	uri       string
	reading   *resource.Reading
	masked    map[string]int
	err       error
	isLeftOut bool
}

func (t *taking) addResources(ctx context.Context, entries []Entry) {
	isListed := func(uri string) bool {
		_, found := slices.BinarySearchFunc(
			entries, uri, func(e Entry, uri string) int { return cmp.Compare(e.URI, uri) },
		)
		return found
	}
	budget := semaphore.NewWeighted(readBytes)
	weight := func(entry *Entry) int64 { return min(max(entry.Size, 0), readBytes/2) }
	each := func(yield func(*Entry) bool) {
		for i := range entries {
			if budget.Acquire(ctx, weight(&entries[i])) != nil || !yield(&entries[i]) {
				return
			}
		}
	}
	read := func(ctx context.Context, entry *Entry, send func(page) bool) {
		defer budget.Release(weight(entry))
		t.readPages(ctx, entry, isListed, send)
		if entry.Size > readBytes/search.Reads {
			send(page{}) // This waits until the last page has been taken, so that its memory stays counted.
		}
	}
	for p := range ordered.FlatMap(ctx, search.Reads, each, read) {
		if p.entry == nil {
			continue
		}
		if p.isLeftOut {
			t.report.LeftOut = append(t.report.LeftOut, p.uri)
			continue
		}
		t.addPage(p)
		t.Progress(t.report.Resources, len(entries))
		if t.writer.Err() != nil {
			return
		}
	}
}

// readPages reads a resource and the pages that follow it, as those of a table do.
func (t *taking) readPages(ctx context.Context, entry *Entry, isListed func(string) bool, send func(page) bool) {
	source, uri := entry.Source, entry.URI
	var seen map[string]bool
	for {
		read, err := t.Conn.ReadContent(ctx, source) // What that leaves out of a local file is not stored.
		reading := read.Reading
		if len(seen) == resource.MaxPages {
			err = fmt.Errorf("%s: %w: it has over %d pages", entry.URI, resource.ErrTooLarge, resource.MaxPages)
		}
		p := page{entry: entry, uri: uri, err: err, isLeftOut: t.form.LeavesOut(source, reading)}
		if err != nil || p.isLeftOut {
			send(p)
			return
		}
		p.reading, p.masked = t.form.reading(ctx, reading)
		for i, part := range reading.Parts {
			if part.URI == source {
				p.reading.Parts[i].URI = uri // It may have got a number.
			}
		}
		source, uri = bundle.NextPage(reading), bundle.NextPage(p.reading)
		if !send(p) || source == "" || uri == "" || seen[uri] || isListed(uri) {
			return
		}
		if seen == nil {
			seen = map[string]bool{}
		}
		seen[uri] = true
	}
}

func (t *taking) addPage(p page) {
	if p.uri == p.entry.URI {
		t.writer.Entry(snapshot.Resource, p.entryJSON())
		t.report.Resources++
	} else {
		t.writer.Page(p.uri)
	}
	if p.err != nil {
		t.writer.Unread(t.failure(p.err))
		if !p.entry.IsDirectory() { // A directory need not have content.
			t.Problem(p.err)
			t.report.Unread++
		}
		return
	}
	t.writer.Contents(p.uri, p.reading.Parts)
	for kind, count := range p.masked {
		if kind == mask.WholeFile {
			t.report.Withheld = append(t.report.Withheld, p.uri)
		} else {
			t.report.Secrets += count
		}
	}
	if check := p.reading.Skill; p.masked != nil && check != nil && check.State == resource.SkillVerified {
		hash := sha256.New()
		for _, part := range p.reading.Parts {
			_, _ = io.WriteString(hash, part.Data)
		}
		digest := fmt.Sprintf("sha256:%x", hash.Sum(nil))
		t.remeasured[p.entry.Source] = resource.SkillFile{Digest: digest, Size: int64(p.reading.Size())}
	}
}

// entryJSON describes masked content as it is now, since its old size or hash would tell of the secret.
func (p page) entryJSON() string {
	entry := p.entry.JSON()
	if p.masked == nil {
		return entry
	}
	if p.entry.Size != resource.UnknownSize {
		entry = withMember(entry, "size", lenient.Value(strconv.Itoa(p.reading.Size())))
	}
	return withMember(entry, "_meta", lenient.Value(mask.Meta(p.entry.Meta())))
}

// remeasure makes a skill's entry describe its files as they are stored, so that they still verify.
func (t *taking) remeasure(skill string) string {
	var files []lenient.Value
	hasChanged := false
	for file := range lenient.Value(skill).Get("resources").Elements() {
		entry := string(file)
		if now, isMasked := t.remeasured[file.Get("uri").String()]; isMasked {
			entry = withMember(entry, "digest", lenient.Quote(now.Digest))
			entry, hasChanged = withMember(entry, "size", lenient.Encode(now.Size)), true
		}
		files = append(files, lenient.Value(entry))
	}
	if !hasChanged {
		return skill
	}
	return withMember(skill, "resources", lenient.Array(files))
}
