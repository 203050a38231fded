package ordered

import (
	"reflect"
	"slices"
	"testing"
)

func TestBatchesKeepTheOrderAndLeaveLargeInputsAlone(t *testing.T) {
	const half = BatchBytes / 2
	want := [][]int64{
		{1, 2}, {-1}, {0}, {BatchBytes}, {half, 1}, {half}, {1 << 62}, make([]int64, batchCount), {0, 3},
	}
	batches := Batches(slices.Values(slices.Concat(want...)), func(size int64) int64 { return size })
	if got := slices.Collect(batches); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
