package secrets

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// fillSlots makes up a value for each slot of a file in the corpus, and returns the places of the secrets.
func fillSlots(source *rand.Rand, template string) (text string, planted []Match) {
	pick := func(alphabet string, n int) string {
		out := make([]byte, n)
		for i := range out {
			out[i] = alphabet[source.IntN(len(alphabet))]
		}
		return string(out)
	}
	word := func() string {
		words := []string{"harbor", "maple", "otter", "winter", "copper", "violet"}
		return words[source.IntN(len(words))]
	}
	hex := func(n int) string { return pick("abcdef"+digits, n) }
	done := 0
	for _, at := range regexp.MustCompile(`‹(not )?(\w+)›`).FindAllStringSubmatchIndex(template, -1) {
		value := map[string]string{
			"chosen": pick("BKMS", 1) + word() + pick(digits, 2) + pick("!x_", 1),
			"words":  word() + word() + word(),
			"key":    pick(mixed, 32),
			"hex":    hex(40),
			"uuid":   fmt.Sprintf("%s-%s-%s-%s-%s", hex(8), hex(4), hex(4), hex(4), hex(12)),
			"base64": pick(mixed+"+/", 43) + "=",
		}[template[at[4]:at[5]]]
		text += template[done:at[0]]
		if at[2] < 0 {
			planted = append(planted, matchOf(len(text), len(text)+len(value), secret))
		}
		text, done = text+value, at[1]
	}
	return text + template[done:], planted
}

func TestTheCorpusOfProjects(t *testing.T) {
	corpus, err := os.ReadFile("testdata/projects.txt")
	if err != nil {
		t.Fatal(err)
	}
	source, total := rand.New(rand.NewPCG(1, 1)), 0
	for _, file := range strings.Split(strings.ReplaceAll(string(corpus), "\r", ""), "\n== ")[1:] {
		name, template, _ := strings.Cut(file, "\n")
		text, planted := fillSlots(source, template+"\n")
		total += len(planted)
		s := scanner{text: text}
		found := slices.Collect(Find(name, text))
		for _, want := range planted {
			if !slices.ContainsFunc(found, func(m Match) bool { return m.Start <= want.Start && want.End <= m.End }) {
				t.Errorf("%s: missed the end of %q", name, s.lineBefore(want.End))
			}
		}
		for _, got := range found {
			if !slices.ContainsFunc(planted, func(m Match) bool { return m.Start <= got.Start && got.End <= m.End }) {
				t.Errorf("%s: masked too much in %q", name, s.lineBefore(got.End))
			}
		}
		wantSameShape(t, name, text)
	}
	t.Logf("%d secrets", total)
}
