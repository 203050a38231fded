package history

import (
	"slices"
	"testing"
	"time"

	"github.com/mcpview/mcpview/client/resource"
)

func reading(text string) *resource.Reading {
	return &resource.Reading{Parts: []resource.Part{{Data: text}}}
}

func add(h *History, key string, texts ...string) {
	for _, text := range texts {
		h.Add(key, reading(text))
	}
}

func wantVersions(t *testing.T, h *History, key string, want ...string) {
	t.Helper()
	var got []string
	for _, version := range h.Versions(key) {
		got = append(got, version.Parts[0].Data)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s has versions %q, want %q", key, got, want)
	}
}

func TestOnlyAChangeIsANewVersion(t *testing.T) {
	h := New(Limits{Bytes: 100, Versions: 10, Keys: 10})
	add(h, "a", "1", "1", "2", "1")
	wantVersions(t, h, "a", "1", "2", "1")

	touched := reading("1")
	touched.Parts[0].Meta = []byte(`{"updated":"later"}`)
	h.Add("a", touched)
	wantVersions(t, h, "a", "1", "2", "1")

	structured, failed := reading("1"), reading("1")
	structured.Structured, failed.IsError = []byte("{}"), true
	add(h, "tool", "1")
	h.Add("tool", structured)
	h.Add("tool", failed)
	if h.Newest("tool") != failed || h.Before("tool", failed) != structured {
		t.Error("a result that differs only outside its parts was not kept")
	}
}

func TestTheLeastRecentGoFirst(t *testing.T) {
	h := New(Limits{Bytes: 8, Versions: 3, Keys: 2})
	add(h, "a", "a1", "a2", "a3", "a4")
	wantVersions(t, h, "a", "a2", "a3", "a4")
	add(h, "b", "b1", "b2")
	wantVersions(t, h, "a", "a3", "a4")
	add(h, "a", "a4")
	add(h, "c", "")
	wantVersions(t, h, "b")
	wantVersions(t, h, "a", "a3", "a4")
	h.Remove("a")
	if h.Bytes() != 0 || h.Newest("a") != nil {
		t.Errorf("%d bytes are left", h.Bytes())
	}
}

func TestThePinnedKeyKeepsTwoVersionsOfAnySize(t *testing.T) {
	h := New(Limits{Bytes: 4, Versions: 10, Keys: 2})
	h.Pin("shown")
	add(h, "shown", "first", "second", "third")
	add(h, "large", "too large")
	add(h, "a", "1")
	add(h, "b", "2")
	wantVersions(t, h, "shown", "second", "third")
	wantVersions(t, h, "large")
	wantVersions(t, h, "a")
	wantVersions(t, h, "b", "2")
}

func TestAnEmptyVersionStaysOnlyIfItLasted(t *testing.T) {
	h := New(Limits{Bytes: 100, Versions: 10, Keys: 10})
	add(h, "a", "", "1", "", "2", "", "2", "")
	wantVersions(t, h, "a", "1", "2", "")

	later := reading("3")
	later.At = later.At.Add(2 * time.Second)
	h.Add("a", later)
	wantVersions(t, h, "a", "1", "2", "", "3")
}

func TestVersionsThatShareTheirMemoryCountOnce(t *testing.T) {
	h := New(Limits{Bytes: 10, Versions: 10, Keys: 10})
	log := string([]byte("123456789"))
	add(h, "a", log[:3], log[:6], log)
	wantVersions(t, h, "a", "123", "123456", "123456789")
	if h.Bytes() != len(log) {
		t.Errorf("%d bytes are counted", h.Bytes())
	}
}
