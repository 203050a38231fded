package compare

import (
	"cmp"
	"crypto/sha256"
	"hash/crc32"
	"iter"
	"slices"
	"strings"
)

// fingerprint is what is kept of something that only one side has, to find what it was renamed to or from.
type fingerprint struct {
	// digest is zero for what is empty or was not read, since that says nothing about a renaming.
	digest [sha256.Size]byte
	// name is the part of the name that may outlast a renaming. nameIsEnough pairs two that share it.
	name         string
	nameIsEnough bool
	// sample has the smallest hashes of its lines or words, in order. Similar texts share most of them.
	sample []uint32
}

const (
	sampleSize = 32
	// maxRenamePairs bounds the search for what was both renamed and changed, which tries each pair.
	maxRenamePairs = 1_000_000
)

func (f *fingerprint) addToSample(pieces iter.Seq[string]) {
	var buffer []byte
	for piece := range pieces {
		buffer = append(buffer[:0], strings.TrimSpace(piece)...)
		hash := crc32.ChecksumIEEE(buffer)
		if len(buffer) < 3 || len(f.sample) == sampleSize && hash > f.sample[sampleSize-1] {
			continue
		}
		if at, found := slices.BinarySearch(f.sample, hash); !found {
			f.sample = slices.Insert(f.sample[:min(len(f.sample), sampleSize-1)], at, hash)
		}
	}
}

// similarity estimates the share of their pieces that two texts have in common.
func similarity(a, b []uint32) float64 {
	shared, all := 0, 0
	for ; all < sampleSize && len(a)+len(b) > 0; all++ {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0] < b[0]:
			a = a[1:]
		case len(a) == 0 || b[0] < a[0]:
			b = b[1:]
		default:
			a, b, shared = a[1:], b[1:], shared+1
		}
	}
	return float64(2*shared) / float64(max(all+shared, 1))
}

// findRenames gives, for the index of each added thing that was renamed, the index of the removed one.
func findRenames(removed, added []fingerprint) map[int]int {
	origins, taken := map[int]int{}, make([]bool, len(removed))
	type identity struct {
		digest [sha256.Size]byte
		name   string
	}
	// Of several copies, the one that kept its name is preferred.
	for _, identify := range []func(fingerprint) identity{
		func(f fingerprint) identity { return identity{f.digest, f.name} },
		func(f fingerprint) identity { return identity{digest: f.digest} },
	} {
		waiting := map[identity][]int{}
		for from, old := range removed {
			if !taken[from] && old.digest != [sha256.Size]byte{} {
				waiting[identify(old)] = append(waiting[identify(old)], from)
			}
		}
		for to, new := range added {
			_, isPaired := origins[to]
			if same := waiting[identify(new)]; len(same) > 0 && !isPaired {
				origins[to], taken[same[0]], waiting[identify(new)] = same[0], true, same[1:]
			}
		}
	}
	if (len(removed)-len(origins))*(len(added)-len(origins)) <= maxRenamePairs {
		pairSimilar(removed, added, origins, taken)
	}
	return origins
}

func pairSimilar(removed, added []fingerprint, origins map[int]int, taken []bool) {
	const enough, forSameName = 0.6, 0.3
	type candidate struct {
		from, to int
		score    float64
	}
	var left []int
	for from := range removed {
		if !taken[from] {
			left = append(left, from)
		}
	}
	var candidates []candidate
	for to, new := range added {
		if _, isPaired := origins[to]; isPaired {
			continue
		}
		for _, from := range left {
			score := similarity(removed[from].sample, new.sample)
			if removed[from].name == new.name && new.nameIsEnough {
				score++
			} else if removed[from].name == new.name {
				score += forSameName
			}
			if score >= enough {
				candidates = append(candidates, candidate{from, to, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, best := range candidates {
		if _, isPaired := origins[best.to]; !isPaired && !taken[best.from] {
			origins[best.to], taken[best.from] = best.from, true
		}
	}
}
