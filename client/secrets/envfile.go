package secrets

import "strings"

// addRandomVariables finds the random values in a file such as .env, whatever they are called. Such a file is where
// credentials are kept, and it is no code that a false alarm could corrupt.
func (s *scanner) addRandomVariables() {
	if s.language != envFile {
		return
	}
	start := 0
	for line := range strings.Lines(s.text) {
		if equals := strings.IndexByte(line, '='); equals > 0 {
			s.addIfRandom(s.valueAt(s.span(start+equals+1, longestName, isBlank)))
		}
		start += len(line)
	}
}

func (s *scanner) addIfRandom(v value) {
	const shortest, shortestInAddress = 12, 20
	isHost := strings.Contains(v.text, ".") && isIdentifier(v.text)
	switch {
	case len(v.text) < shortest || isHost || isPlaceholder(v.text):
	case isLocation(v.text), strings.ContainsAny(v.text, " \t"): // Only a part is secret, as in a webhook's URL.
		for start := v.start; start < v.end(); start++ {
			end := s.span(start, v.end()-start, isWord)
			if end-start >= shortestInAddress && looksRandom(s.text[start:end]) {
				s.add(matchOf(start, end, secret))
			}
			start = end
		}
	case looksRandom(v.text):
		s.add(v.match(secret))
	}
}
