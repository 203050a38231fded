package secrets

// HideKnown hides only the secrets that the masker was told of. Unlike Mask, it is fit for content.
func (m Masker) HideKnown(text string) string {
	if m.known == nil {
		return text
	}
	return maskEscaped(m.known.Replace(text), m.known.Replace, deepestEscaping)
}

// MaskerOfEnvironment knows the secrets among KEY=VALUE pairs. It goes by the standard for content, because most of
// an environment is meant for other programs, and a name such as DESKTOP_SESSION is not enough.
func MaskerOfEnvironment(variables []string) Masker {
	var values []string
	for _, variable := range variables {
		for match := range Find(".env", variable) {
			if match.End-match.Start >= shortestKnown {
				values = append(values, variable[match.Start:match.End])
			}
		}
	}
	return MaskerOf(values...)
}
