package launch

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// maxBatchLine is the longest line that cmd.exe takes, in UTF-16 units.
const maxBatchLine = 8191

// isBatchFile reports whether Windows runs a file with cmd.exe. It ignores dots and spaces at the end of a name.
func isBatchFile(path string) bool {
	path = strings.ToLower(strings.TrimRight(path, ". "))
	return strings.HasSuffix(path, ".cmd") || strings.HasSuffix(path, ".bat")
}

// batchCommandLine is the command line of a cmd.exe that runs script with args.
func batchCommandLine(script string, args []string) (string, error) {
	words := []string{quoteForBatch(script)}
	for i, arg := range args {
		if strings.ContainsAny(arg, "\r\n\x00") { // The argument may be a secret, so it is not shown.
			return "", fmt.Errorf("argument %d has a line break or a NUL, which cannot be passed to %s", i+1, script)
		}
		if !isPlainWord(arg) {
			arg = quoteForBatch(arg)
		}
		words = append(words, arg)
	}
	// /d skips the registry's AutoRun, /v:off makes ! plain, /e:on is for the escape of %,
	// and /s takes off just the outer quotes.
	line := `cmd.exe /d /e:on /v:off /s /c "` + strings.Join(words, " ") + `"`
	if len(utf16.Encode([]rune(line))) > maxBatchLine {
		return "", fmt.Errorf("the arguments are longer than the %d characters that %s can take", maxBatchLine, script)
	}
	return line, nil
}

// isPlainWord reports whether an argument needs no quotes. A script that compares %1 would see them.
func isPlainWord(arg string) bool {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@+"
	return arg != "" && strings.Trim(arg, plain) == ""
}

// quoteForBatch quotes a word for three readers: cmd.exe, cmd.exe again when the
// script passes on %*, and the program that gets it. Carets would last for only
// one of them, so the whole word stays between quotes, where only % is special.
func quoteForBatch(word string) string {
	var out strings.Builder
	out.WriteByte('"')
	backslashes := 0
	for _, b := range []byte(word) {
		switch b {
		case '"':
			// cmd.exe knows no \", but after "" it is between quotes again.
			out.WriteString(strings.Repeat(`\`, backslashes) + `""`)
		case '%':
			// An empty slice of %cd% follows, so that no %NAME% can form.
			out.WriteString(`%%cd:~,%`)
		default:
			out.WriteByte(b)
		}
		if b == '\\' {
			backslashes++
		} else {
			backslashes = 0
		}
	}
	// The program halves the backslashes before a quote.
	return out.String() + strings.Repeat(`\`, backslashes) + `"`
}
