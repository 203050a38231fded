package secrets

// HideKnown hides only the secrets that the masker was told of. Unlike Mask, it is fit for content.
func (m Masker) HideKnown(text string) string {
	if m.known == nil {
		return text
	}
	return maskEscaped(m.known.Replace(text), m.known.Replace, deepestEscaping)
}
