package main

import "testing"

func TestOneKeyCopiesNoSecretAndASecondCopiesTheOriginal(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const secret = "tr0ub" + "4dor"
	w.write("compose.yml", "image: postgres:16\nDB_PASSWORD: "+secret+"\n")
	s := w.open().wait("postgres:16")

	s.press("y").wait("masked 1 password. y again copies the original").waitClipboard("masked")
	s.press("Y").waitClipboard("file://")
	s.press("y").waitClipboard("masked")
	s.press("Y", "y", "y").wait("Copied the original, with 1 secret not masked").waitClipboard(secret)
	s.press("y").waitClipboard("masked")
}
