package bundle

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// ParseBudget reads a number of tokens as people write it: 20000, 20,000, 20k or 1.5M.
func ParseBudget(text string) (int, error) {
	text = strings.NewReplacer(",", "", "_", "").Replace(strings.ToLower(strings.TrimSpace(text)))
	if rest, ok := strings.CutSuffix(text, "k"); ok {
		text = rest + "e3"
	} else if rest, ok := strings.CutSuffix(text, "m"); ok {
		text = rest + "e6"
	} else if strings.Contains(text, ".") {
		text = "" // 20.000 is twenty or twenty thousand
	}
	tokens, err := strconv.ParseFloat(text, 64)
	if err != nil || tokens < 0 || tokens > math.MaxInt32 || tokens != math.Trunc(tokens) {
		return 0, errors.New("give a number of tokens, such as 8000 or 128k, or 0 for no limit")
	}
	return int(tokens), nil
}
