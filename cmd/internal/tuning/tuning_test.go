package tuning

import "testing"

func TestOnlyASmallHeapGetsMoreRoomWhileBrowsing(t *testing.T) {
	for live, want := range map[uint64]int{0: 120, 22 << 20: 60, 40 << 20: 30, 60 << 20: 15, 400 << 20: 15} {
		if got := percentWhileBrowsing(live); got != want {
			t.Errorf("with %d bytes it is %d%%, not %d%%", live, got, want)
		}
	}
}
