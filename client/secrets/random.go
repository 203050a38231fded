package secrets

// looksRandom holds for text that changes between digits, capitals and small letters more often than words do,
// or whose letters make no words.
func looksRandom(text string) bool {
	changes, digits := 0, 0
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if isAlphanumeric(a) && isAlphanumeric(b) && (isDigit(a) != isDigit(b) || isLower(a) && isUpper(b)) {
			changes++
		}
		if isDigit(b) {
			digits++
		}
	}
	if digits >= 6 && len(text) >= 16 && changes > 0 && all(text, func(b byte) bool { return isHex(b) || b == '-' }) {
		return true
	}
	return changes >= 3 && (changes*4 >= len(text) || changes*6 >= len(text) && digits > 1) || hasNoWords(text)
}

// usualFollowers lists, for each letter from a to z, those that often come after it in words and names.
var usualFollowers = [26]string{
	"bcdgiklmnprstuvwxy", "aeilorsuy", "acehiklortu", "abdeiorsu", "abcdefgilmnpqrstvwxy", "aefilortu", "aeghilnorsu",
	"aeiotu", "abcdefglmnoprstvz", "aeosu", "aeis", "adeilostuy", "abeimopsu", "acdefgiknostuvy", "abcdfgiklmnoprstuvw",
	"aehiloprstu", "u", "acdegikmnorstuvy", "acehikloprstuwy", "aehiloprstuy", "abcdeilmnprst", "aeio", "aehior", "ept",
	"eops", "aei",
}

// hasNoWords holds for a long run of letters in which many pairs are rare in words. Of random pairs, 65% are.
func hasNoWords(text string) bool {
	if len(text) < 16 {
		return false
	}
	pairs, rare := 0, 0
	for i := 1; i < len(text); i++ {
		if a, b := text[i-1], text[i]; isLetter(a) && isLetter(b) {
			pairs++
			if !oneOf(b|0x20, usualFollowers[a|0x20-'a']) {
				rare++
			}
		}
	}
	return pairs*5 >= len(text)*3 && rare*5 >= pairs*2 && all(text, isTokenByte)
}
