package preview

// following says whether the screen stays at the end of a document that grows.
type following int

const (
	notFollowing following = iota
	followingEnd
	followPaused
)

// updateFollowing is called for each move by rows. Going up pauses following, and going to the end resumes it.
func (m *Model) updateFollowing(rows int) {
	m.link, m.paging.returnTo = nil, nil
	switch {
	case m.past != nil:
	case rows < 0 && m.follow == followingEnd:
		m.follow = followPaused
	case rows >= toTheEnd && m.follow == followPaused:
		m.follow = followingEnd
	}
}

func (m *Model) toggleFollow() {
	if m.follow == followingEnd {
		m.follow = notFollowing
		return
	}
	m.leavePast()
	m.follow = followingEnd
}
