package subject

// Unconfirmed reports whether the preview holds the row's text from an earlier visit, which the server has yet to
// confirm. It may be read, but not copied or saved.
func (m *Model) Unconfirmed() bool {
	w := m.watches[m.row.Key]
	return w != nil && w.update.Unconfirmed
}

// BeingConfirmed reports whether that will end without another key.
func (m *Model) BeingConfirmed() bool {
	return m.Unconfirmed() && m.watches[m.row.Key].update.Err == nil
}
