package resource

import (
	"context"
	"iter"
	"time"
)

// Server is a server, as much of it as is needed to read and follow its resources. A *client.Conn is one.
type Server interface {
	Name() string
	Read(ctx context.Context, uri string) (*Reading, error)
	Follow(ctx context.Context, uri string, options FollowOptions) iter.Seq[Update]
	// Withheld has the URIs of the credential files that its latest listing left out on purpose.
	Withheld() []string
}

// Liveness says how changes to a resource are learnt of.
type Liveness int

// The kinds of Liveness.
const (
	NotLive Liveness = iota
	// Live means that the server has agreed to announce changes, on a stream that is open.
	Live
	Polling
	// Subscribing means that a Visit has just read the resource, and will soon subscribe and read it again.
	Subscribing
)

func (l Liveness) String() string {
	return [...]string{"not live", "live", "polling", "subscribing"}[l]
}

// FollowOptions adjust how a resource is followed.
type FollowOptions struct {
	// Manual reads only at first and when the user asks. It never polls, and reports a change as Stale.
	Manual bool
	// Background is for one of many resources that are not on screen. They share subscriptions, and their reads
	// and polls never hold up the others.
	Background bool
	// Visit is set for the row under a cursor.
	Visit *Visit
}

// Visit follows a resource that the user may only be passing. On an external server, the copy from the last visit
// comes at once, marked Unconfirmed. The read does not wait for a subscription, and there is none unless the visit
// lasts.
type Visit struct {
	// Delay is how long the cursor must stay before the server is asked anything.
	Delay time.Duration
	// Size is that of the resource's entry. What is large is subscribed to first, so that it is read only once.
	Size int64
}

// Update is the state of a followed resource.
type Update struct {
	// Reading is the last good one, or nil. It is the same pointer while the content is the same.
	Reading *Reading
	Err     error
	// Stale is set when Reading may no longer be what the server has.
	Stale bool
	// Unconfirmed is set, with Stale, while Reading is from an earlier visit and the server is being asked for it.
	Unconfirmed bool
	Live        Liveness
}

// Page is a part of a listing that is followed.
type Page[T any] struct {
	// Items are the consumer's to keep.
	Items []T
	// First starts a listing that replaces the one before; Last ends it.
	First, Last bool
	// Err, on the last page, says that the listing is incomplete or failed.
	Err error
	// Gap, on the last page, is what the server left out of a listing that is otherwise whole.
	Gap error
}

// EventKind says what an Event is about.
type EventKind string

// The kinds of Event.
const (
	EventWatching     EventKind = "watching"
	EventCreated      EventKind = "created"
	EventUpdated      EventKind = "updated"
	EventDeleted      EventKind = "deleted"
	EventConnected    EventKind = "connected"
	EventDisconnected EventKind = "disconnected"
	// EventFailing says that a resource cannot be read or, with no URI, that the listing fails. Changes are missed
	// until EventRecovered.
	EventFailing   EventKind = "failing"
	EventRecovered EventKind = "recovered"
)

// Event is one thing that a watch saw.
type Event struct {
	Kind EventKind
	URI  string
	Time time.Time
	// Err is why the connection was lost or something is failing. For EventWatching it says what is not covered.
	Err error
}

// Topic is something whose changes a server can announce. Exactly one field is set.
type Topic struct {
	// List is the name of a capability: "resources", "tools" or "prompts".
	List string
	URI  string
}

// The lists whose changes a server can announce. Templates count as resources.
var (
	ResourcesTopic = Topic{List: "resources"}
	ToolsTopic     = Topic{List: "tools"}
	PromptsTopic   = Topic{List: "prompts"}
)

// WholeListings yields the last page of each listing, with the items of all its pages.
func WholeListings[T any](pages iter.Seq[Page[T]]) iter.Seq[Page[T]] {
	return func(yield func(Page[T]) bool) {
		var items []T
		for page := range pages {
			if page.First {
				items = nil
			}
			items = append(items, page.Items...)
			page.Items = items
			if page.Last && !yield(page) {
				return
			}
		}
	}
}
