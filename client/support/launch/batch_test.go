package launch

import (
	"strings"
	"testing"
)

func TestArgumentsOfABatchFileStayText(t *testing.T) {
	for arg, want := range map[string]string{
		"-y":                    `-y`,
		"@scope/server@1.2":     `@scope/server@1.2`,
		"":                      `""`,
		"https://h/mcp?a=1&b=2": `"https://h/mcp?a=1&b=2"`,
		"a|b>c<d^e(f)!g!":       `"a|b>c<d^e(f)!g!"`,
		"a,b;c d":               `"a,b;c d"`,
		`{"a":"b&c"}`:           `"{""a"":""b&c""}"`,
		`a\"&b`:                 `"a\\""&b"`,
		`C:\my files\`:          `"C:\my files\\"`,
		"%PATH%":                `"%%cd:~,%PATH%%cd:~,%"`,
		"é":                     `"é"`,
	} {
		want = `cmd.exe /d /e:on /v:off /s /c ""C:\R&D\npx.cmd" ` + want + `"`
		if got, err := batchCommandLine(`C:\R&D\npx.cmd`, []string{arg}); got != want || err != nil {
			t.Errorf("%s gives\n%s (%v), want\n%s", arg, got, err, want)
		}
	}
}

func TestWhatCmdCannotPassIsRefused(t *testing.T) {
	for _, arg := range []string{"sesame\nb", "sesame\rb", "sesame\x00", strings.Repeat("sesame", 1400)} {
		_, err := batchCommandLine("npx.cmd", []string{"-y", arg})
		if err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%.20q: %v", arg, err)
		}
	}
}

func TestBatchFilesAreKnownInEverySpelling(t *testing.T) {
	for path, want := range map[string]bool{`npx.cmd`: true, `A.BAT`: true, `a.cmd. .`: true, `a.cmd\node.exe`: false} {
		if isBatchFile(path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
