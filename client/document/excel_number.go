package document

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// toExcelPrecision rounds to 15 digits, which hides the errors of binary fractions.
func toExcelPrecision(n float64) float64 {
	if n == math.Trunc(n) && math.Abs(n) < 1e15 {
		return n
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	return rounded
}

// generalNumber has all the digits that a wide enough column would show.
func generalNumber(n float64) string {
	if size := math.Abs(n); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(toExcelPrecision(n), 'E', -1, 64)
	}
	return strconv.FormatFloat(toExcelPrecision(n), 'f', -1, 64)
}

func countDigits(tokens []formatToken) (count int) {
	for _, token := range tokens {
		if token.kind == digitToken {
			count++
		}
	}
	return count
}

// formatNumber shows a number that is not negative.
func (s formatSection) formatNumber(n float64) string {
	if !s.has(digitToken) {
		var text strings.Builder
		for _, token := range s.tokens {
			if token.kind == generalToken || token.kind == textToken {
				token.text = generalNumber(n)
			}
			text.WriteString(token.text)
		}
		return text.String()
	}
	slash := slices.Index(s.tokens, formatToken{signToken, "/"})
	if slash > 0 && s.tokens[slash-1].kind == digitToken && !slices.Contains(s.tokens, formatToken{signToken, "."}) {
		return formatFraction(n, s.tokens[:slash], s.tokens[slash+1:])
	}
	if slash > 0 && s.tokens[slash-1].kind == literalToken && countDigits(s.tokens[slash:]) > 0 {
		return generalNumber(n) // a fraction with words inside it
	}
	tokens, scale, grouped := s.withoutCommas()
	if math.IsInf(n*scale, 0) {
		return generalNumber(n)
	}
	n *= scale
	at := slices.IndexFunc(tokens, func(token formatToken) bool { return token.kind == exponentToken })
	if at < 0 {
		return formatDecimal(n, tokens, grouped)
	}
	whole, fraction := cutAtPoint(tokens[:at])
	exponent, step := 0, max(countDigits(whole), 1)
	if n > 0 {
		rounded := strconv.FormatFloat(n, 'e', countDigits(fraction)+step-1, 64)
		power, _ := strconv.ParseFloat(rounded[strings.IndexByte(rounded, 'e')+1:], 64)
		exponent = int(math.Floor(power/float64(step))) * step
	}
	sign := strings.TrimSuffix(tokens[at].text, "-")
	if exponent < 0 {
		sign = sign[:1] + "-"
	}
	return formatDecimal(n/math.Pow10(exponent), tokens[:at], false) + sign +
		formatDecimal(math.Abs(float64(exponent)), tokens[at+1:], false)
}

// withoutCommas takes out the commas, which group thousands between digits and divide by a thousand after them.
// The scale includes that of percent signs.
func (s formatSection) withoutCommas() (tokens []formatToken, scale float64, grouped bool) {
	scale = 1
	tokens = make([]formatToken, 0, len(s.tokens))
	for i, token := range s.tokens {
		afterDigit := len(tokens) > 0 && tokens[len(tokens)-1].kind == digitToken
		switch {
		case token == formatToken{signToken, "%"}:
			scale, tokens = scale*100, append(tokens, token)
		case token != formatToken{signToken, ","} || !afterDigit:
			tokens = append(tokens, token)
		case i+1 < len(s.tokens) && s.tokens[i+1].kind == digitToken:
			grouped = true
		default:
			scale /= 1000
		}
	}
	return tokens, scale, grouped
}

// cutAtPoint leaves the point at the start of the fraction.
func cutAtPoint(tokens []formatToken) (whole, fraction []formatToken) {
	if point := slices.Index(tokens, formatToken{signToken, "."}); point >= 0 {
		return tokens[:point], tokens[point:]
	}
	return tokens, nil
}

func formatDecimal(n float64, tokens []formatToken, grouped bool) string {
	whole, fraction := cutAtPoint(tokens)
	decimals := countDigits(fraction)
	scaled := math.Round(toExcelPrecision(n * math.Pow10(decimals))) // halves go up, unlike in strconv
	if math.IsInf(scaled, 0) || math.IsNaN(scaled) {
		return generalNumber(n)
	}
	all := strings.TrimLeft(strconv.FormatFloat(scaled, 'f', -1, 64), "0")
	all = strings.Repeat("0", max(decimals-len(all), 0)) + all
	text := fillWhole(whole, all[:len(all)-decimals], grouped)
	rest := strings.TrimRight(all[len(all)-decimals:], "0")
	for _, token := range fraction {
		switch {
		case token.kind == digitToken && rest != "":
			text, rest = append(text, rest[0]), rest[1:]
		case token.kind != digitToken || token.text == "0":
			text = append(text, token.text...)
		}
	}
	return string(text)
}

// fillWhole puts digits into their places from the right. The first place takes all that are left over.
func fillWhole(tokens []formatToken, number string, grouped bool) (text []byte) {
	places := countDigits(tokens)
	writeDigit := func(fromRight int) {
		digit := byte('0')
		if fromRight <= len(number) {
			digit = number[len(number)-fromRight]
		}
		text = append(text, digit)
		if grouped && fromRight > 1 && fromRight%3 == 1 {
			text = append(text, ',')
		}
	}
	left := max(places, len(number))
	for _, token := range tokens {
		if token.kind != digitToken {
			text = append(text, token.text...)
			continue
		}
		for places--; left > places; left-- {
			if left <= len(number) || token.text == "0" {
				writeDigit(left)
			}
		}
	}
	return append(text, number[len(number)-left:]...) // a format such as .00 has no place for them
}

// formatFraction is given the tokens before and after the slash, as in "# ?/?" or "?/16".
func formatFraction(n float64, before, after []formatToken) string {
	for len(before) > 0 && before[len(before)-1].kind == digitToken {
		before = before[:len(before)-1]
	}
	var whole float64
	if countDigits(before) > 0 {
		whole, n = math.Modf(n)
	}
	var spelt string
	for len(after) > 0 && (after[0].kind == digitToken || strings.Contains(digits, after[0].text)) {
		spelt, after = spelt+after[0].text, after[1:]
	}
	if spelt == "" { // the slash is part of a unit
		return generalNumber(whole+n) + "/" + formatDecimal(0, after, false)
	}
	denominator, _ := strconv.ParseFloat(spelt, 64)
	if denominator == 0 {
		denominator = 1
		distance := func(d float64) float64 { return math.Abs(n - math.Round(n*d)/d) }
		for d := 2.0; d < math.Pow10(min(len(spelt), 4)); d++ {
			if distance(d) < distance(denominator)-1e-12 {
				denominator = d
			}
		}
	}
	numerator, unit := math.Round(n*denominator), formatDecimal(0, after, false)
	if countDigits(before) > 0 && (numerator == 0 || numerator == denominator) {
		return generalNumber(whole+numerator/denominator) + unit
	}
	return fmt.Sprintf("%s%.0f/%.0f%s", formatDecimal(whole, before, false), numerator, denominator, unit)
}
