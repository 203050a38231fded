package embeddedserver

// MaxRequest is the size of the largest HTTP request body.
const MaxRequest = maxRequest

// Subscriptions counts what the hub holds.
func (s *Server) Subscriptions() (count int) {
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	for _, subscriptions := range s.hub.topics {
		count += len(subscriptions)
	}
	return count
}

// Announce is what a provider does.
func (s *Server) Announce() Notifier { return s.hub }
