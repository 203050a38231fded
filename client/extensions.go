package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpview/mcpview/client/internal/live"
	"github.com/mcpview/mcpview/client/internal/session"
	"github.com/mcpview/mcpview/client/internal/skills"
	"github.com/mcpview/mcpview/client/resource"
	"github.com/mcpview/mcpview/client/support/crash"
	"github.com/mcpview/mcpview/client/support/signal"
)

// Two extensions name resources that resources/list may leave out: skills/list has the files of skills, and a tool
// may link to the page of an app. A listing of resources ends with these, so every front end sees them.

// toolsWait is how long a listing that is otherwise done waits for the tools. It does not depend on them.
const toolsWait = 2 * time.Second

// ListedSkills gives the skills as the latest listing of resources found them. The slice must not be changed.
func (c *Conn) ListedSkills() []resource.Skill { return c.skills.Listed() }

// Skill asks for the current entry of the skill whose SKILL.md has this URI. The server must offer skills.
func (c *Conn) Skill(ctx context.Context, uri string) (*resource.Skill, error) {
	skill, err := retry(ctx, c, func(s *session.Session) (*resource.Skill, error) { return s.Skill(ctx, uri) })
	return skill, c.nameError(uri, err)
}

// SkillOf is the listed skill whose folder has a URI, or nil.
func (c *Conn) SkillOf(uri string) *resource.Skill { return c.skills.Of(uri) }

// SkillFileFailed reports whether a skill's file differed from its entry when it was last read.
func (c *Conn) SkillFileFailed(uri string) bool { return c.skills.HasFailed(uri) }

// listResources hands over the listed resources, and then those that only an extension names.
func (c *Conn) listResources(ctx context.Context, emit func([]resource.Resource) bool) live.Listing {
	p := &pager[resource.Resource]{kind: resourceList, conn: c, emit: emit}
	s, err := c.awaitSession(ctx, nil)
	if err == nil && c.target.Snapshot != nil {
		_, _ = c.listSkillFiles(ctx, s) // It lists all the files that it holds.
	}
	if err != nil || c.target.Embedded != nil {
		return p.run(ctx)
	}
	tools := c.appPages.fetch(c, s)
	// Skills come first, so that a file which is read as soon as it is listed can be verified.
	extra, skillsErr := c.listSkillFiles(ctx, s)
	listing := p.run(ctx)
	if signal.IsClosed(tools.done) || !p.stopped && listing.Err == nil && signal.Wait(ctx, tools.done, toolsWait) {
		extra = append(extra, tools.pages...)
	}
	p.emitUnseen(extra)
	listing.Err = cmp.Or(listing.Err, skillsErr)
	return listing
}

// listSkillFiles lists the skills, remembers them, and describes their files as resources.
func (c *Conn) listSkillFiles(ctx context.Context, s *session.Session) (files []resource.Resource, err error) {
	if !s.Identity().Offers.Skills {
		return nil, nil
	}
	var all []resource.Skill
	for page, pageErr := range skillList.all(ctx, c, "") {
		all, err = append(all, page...), pageErr
	}
	if ctx.Err() == nil {
		c.skills.Replace(all)
	}
	if err != nil && !errors.Is(err, resource.ErrIncomplete) {
		err = c.nameError("", fmt.Errorf("%w: %w", resource.ErrIncomplete, errors.Unwrap(err)))
	}
	for _, skill := range all {
		main := resource.Resource{
			URI: skill.URI, Name: resource.FileName(skill.URI), Description: skill.Description,
			MIMEType: "text/markdown", Size: resource.UnknownSize,
		}
		var others []resource.Resource
		for _, file := range skill.Files {
			if file.URI == skill.URI {
				main.Size = file.Size
				continue
			}
			others = append(others, resource.Resource{
				URI: file.URI, Name: resource.FileName(file.URI), Size: file.Size,
			})
		}
		if folder := skill.Folder(); skill.Dynamic && folder != "" && s.Identity().Offers.Directories {
			others = append(others, resource.Resource{
				URI: folder[:len(folder)-1], Name: skill.Name, MIMEType: resource.DirectoryType,
				Size: resource.UnknownSize,
			})
		}
		files = append(append(files, main), others...)
	}
	return files, err
}

// checkSkillFile compares a reading with the entry of its skill. It returns nil if the URI is in none.
func (c *Conn) checkSkillFile(
	ctx context.Context, s *session.Session, uri string, reading *resource.Reading,
) (check *resource.SkillCheck) {
	defer func() { c.skills.Record(uri, check) }()
	if !c.skills.IsFilled() {
		_, _ = c.listSkillFiles(ctx, s) // A skill that cannot be listed cannot be verified.
	}
	skill := c.skills.Of(uri)
	if skill == nil && strings.HasSuffix(uri, "/"+resource.SkillMainFile) {
		return c.checkWithCurrentEntry(ctx, s, uri, uri, reading) // A server need not list all its skills.
	}
	if skill == nil {
		return nil
	}
	check = skills.Verify(skill, uri, reading)
	if check.State != resource.SkillFailed {
		return check
	}
	// The skill may only have been edited since it was listed.
	return cmp.Or(c.checkWithCurrentEntry(ctx, s, skill.URI, uri, reading), check)
}

// checkWithCurrentEntry returns nil if the server gives no entry for the skill.
func (c *Conn) checkWithCurrentEntry(
	ctx context.Context, s *session.Session, skillURI, uri string, reading *resource.Reading,
) *resource.SkillCheck {
	skill, err := s.Skill(ctx, skillURI)
	if err != nil {
		return nil
	}
	c.skills.Put(skill)
	return skills.Verify(skill, uri, reading)
}

// appPages remembers the pages that a server's tools link to, until the tools or the session change.
type appPages struct {
	mu     sync.Mutex
	latest *toolLinks
}

// toolLinks is one look at the tools.
type toolLinks struct {
	session *session.Session
	// done is closed once pages is set.
	done  chan struct{}
	pages []resource.Resource
}

// fetch lists the tools in the background, unless that has been done.
func (a *appPages) fetch(c *Conn, s *session.Session) *toolLinks {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.latest != nil && a.latest.session == s {
		return a.latest
	}
	links := &toolLinks{session: s, done: make(chan struct{})}
	a.latest = links
	if offers := s.Identity().Offers; !offers.Tools || !offers.Resources {
		close(links.done)
		return links
	}
	go func() {
		defer crash.Guard()
		defer close(links.done)
		for tools := range c.Tools(s.Context()) { // A failure is reported to whoever asks for the tools themselves.
			for _, tool := range slices.DeleteFunc(tools, func(t resource.Tool) bool { return t.AppPage == "" }) {
				links.pages = append(links.pages, resource.Resource{
					URI: tool.AppPage, Name: resource.FileName(tool.AppPage), MIMEType: resource.AppPageType,
					Size: resource.UnknownSize, Annotations: resource.Annotations{Audience: resource.ForUser},
				})
			}
		}
	}()
	return links
}

// forget reports whether there were any pages.
func (a *appPages) forget() (hadPages bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	hadPages = a.latest != nil && signal.IsClosed(a.latest.done) && len(a.latest.pages) > 0
	a.latest = nil
	return hadPages
}

// announced takes a server's notification.
func (c *Conn) announced(topic resource.Topic) {
	if topic == resource.ToolsTopic && c.appPages.forget() {
		c.hub.Changed(resource.ResourcesTopic)
	}
	c.hub.Changed(topic)
}
