package secrets

import (
	"regexp"
	"sync"
)

var numberedMask = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\[masked [^\]\n]*?) \d+(\])|(` + wordMaskPrefix + `[\w-]*?)-\d+\b`)
})

// Unnumbered takes the numbers out of the masks in a text. One more secret at its top renumbers all the others.
func Unnumbered(masked string) string { return numberedMask().ReplaceAllString(masked, "$1$2$3") }
