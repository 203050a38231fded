package secrets

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// vendor describes tokens that announce themselves by a prefix.
type vendor struct {
	kind     string
	prefixes []string
	alphabet func(byte) bool
	// least and most bound the length after the prefix. A most of 0 is no bound.
	least, most int
}

func isUpperOrDigit(b byte) bool { return isUpper(b) || isDigit(b) }
func isPath(b byte) bool         { return isWord(b) || b == '/' }

const jwt = "JSON web token"

// vendors are tried in order, so a longer prefix comes before one that it starts with.
var vendors = []vendor{
	{"AWS access key", []string{"AKIA", "ASIA", "ABIA", "ACCA"}, isUpperOrDigit, 16, 16},
	{"AWS Bedrock key", []string{"ABSK"}, isBase64, 100, 0},
	{"Google API key", []string{"AIza"}, isWord, 30, 40},
	{"Google OAuth secret", []string{"GOCSPX-"}, isWord, 24, 0},
	{"Google access token", []string{"ya29."}, isDotted, 30, 0},
	{"Alibaba access key", []string{"LTAI"}, isAlphanumeric, 16, 20},
	{"DigitalOcean token", []string{"dop_v1_", "doo_v1_", "dor_v1_"}, isAlphanumeric, 60, 0},
	{"GitHub token", []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}, isAlphanumeric, 30, 0},
	{"GitHub token", []string{"github_pat_"}, isWord, 40, 0},
	{"GitLab token", []string{"glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-"}, isDotted, 20, 0},
	{"Anthropic API key", []string{"sk-ant-"}, isWord, 24, 0},
	{"OpenAI API key", []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}, isWord, 24, 0},
	{"OpenRouter API key", []string{"sk-or-v1-"}, isAlphanumeric, 32, 0},
	{"API key", []string{"sk-", "gsk_", "xai-", "pplx-", "r8_"}, isAlphanumeric, 32, 0},
	{"Hugging Face token", []string{"hf_"}, isAlphanumeric, 34, 40},
	{"Stripe key", []string{"sk_live_", "sk_test_", "rk_live_", "rk_test_"}, isAlphanumeric, 16, 0},
	{"webhook secret", []string{"whsec_"}, isBase64, 24, 0},
	{"Square token", []string{"sq0atp-", "sq0csp-"}, isWord, 22, 0},
	{"Shopify token", []string{"shpat_", "shpca_", "shppa_", "shpss_"}, isAlphanumeric, 32, 0},
	{"Slack token", []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xoxc-", "xapp-"}, isWord, 20, 0},
	{"Slack webhook", []string{"hooks.slack.com/services/", "hooks.slack.com/workflows/"}, isPath, 36, 0},
	{"Discord webhook", []string{"discord.com/api/webhooks/"}, isPath, 60, 0},
	{"SendGrid key", []string{"SG."}, isDotted, 60, 70},
	{"Twilio key", []string{"SK"}, isHex, 32, 32},
	{"npm token", []string{"npm_"}, isAlphanumeric, 36, 0},
	{"PyPI token", []string{"pypi-AgE"}, isWord, 50, 0},
	{"RubyGems key", []string{"rubygems_"}, isHex, 48, 0},
	{"Docker token", []string{"dckr_pat_", "dckr_oat_"}, isWord, 24, 0},
	{"Vault token", []string{"hvs.", "hvb."}, isWord, 24, 0},
	{"Doppler token", []string{"dp.pt.", "dp.st."}, isDotted, 40, 0},
	{"Databricks token", []string{"dapi"}, isHex, 32, 32},
	{"Grafana token", []string{"glsa_", "glc_"}, isWord, 32, 0},
	{"Sentry token", []string{"sntrys_", "sntryu_"}, isTokenByte, 60, 0},
	{"New Relic key", []string{"NRAK-"}, isUpperOrDigit, 27, 27},
	{"Postman key", []string{"PMAK-"}, isWord, 50, 0},
	{"Pulumi token", []string{"pul-"}, isHex, 40, 40},
	{"Linear key", []string{"lin_api_"}, isAlphanumeric, 40, 0},
	{"Notion token", []string{"ntn_"}, isAlphanumeric, 40, 0},
	{"Atlassian token", []string{"ATATT3"}, isTokenByte, 100, 0},
	{"Supabase key", []string{"sbp_", "sb_secret_"}, isWord, 30, 0},
	{"PlanetScale token", []string{"pscale_tkn_", "pscale_pw_"}, isDotted, 32, 0},
	{"Tailscale key", []string{"tskey-"}, isWord, 30, 0},
	{"1Password token", []string{"ops_eyJ"}, isTokenByte, 100, 0},
	{"age key", []string{"AGE-SECRET-KEY-1"}, isUpperOrDigit, 58, 58},
	{jwt, []string{"eyJ"}, isDotted, 40, 0},
}

func isHex(b byte) bool       { return isDigit(b) || 'a' <= b|0x20 && b|0x20 <= 'f' }
func isTokenByte(b byte) bool { return isDotted(b) || isBase64(b) || b == '~' }

// longRun is the length from which a run that is no secret is not searched again.
const longRun = 256

var vendorsByFirstByte = sync.OnceValue(func() *[256][]*vendor {
	table := new([256][]*vendor)
	for i := range vendors {
		for _, prefix := range vendors[i].prefixes {
			if listed := &table[prefix[0]]; !slices.Contains(*listed, &vendors[i]) {
				*listed = append(*listed, &vendors[i])
			}
		}
	}
	return table
})

func (s *scanner) vendorToken(i int) Match {
	if i < s.vendorFrom || i+1 >= len(s.text) || !s.startsWord(i) {
		return Match{}
	}
	for _, vendor := range vendorsByFirstByte()[s.text[i]] {
		for _, prefix := range vendor.prefixes {
			if prefix[1] != s.text[i+1] || !strings.HasPrefix(s.text[i:], prefix) {
				continue
			}
			start := i + len(prefix)
			end := s.span(start, len(s.text), vendor.alphabet)
			body := strings.TrimRight(s.text[start:end], ".")
			if !vendor.accepts(body) {
				if end-start > longRun {
					s.vendorFrom = end
				}
				continue
			}
			if strings.HasSuffix(prefix, "/") {
				i = start // the host of a webhook is no secret
			}
			return matchOf(i, start+len(body), vendor.kind)
		}
	}
	return Match{}
}

func (v *vendor) accepts(body string) bool {
	if len(body) < v.least || v.most > 0 && len(body) > v.most || v.kind == jwt && strings.Count(body, ".") < 2 {
		return false
	}
	if strings.HasSuffix(body, "EXAMPLE") {
		return false
	}
	// Documentation writes xxxx or your-key-here, and identifiers have neither digits nor capitals.
	return !isFiller(body) && some(body, isUpperOrDigit) && (some(body, isDigit) || !isPlaceholder(body))
}

// privateKeyBody matches the base64 of a PEM block, in a file, a string literal or a comment.
// Its groups are the full lines, and the short ones that count only before the closing marker.
var privateKeyBody = sync.OnceValue(func() *regexp.Regexp {
	const gap, digit = "(?:[\\s\"'`+,#*>]|//|\\\\+[nr\"'\\s])", `[A-Za-z0-9+/=]`
	return regexp.MustCompile(`^` + gap + `*(?:[A-Za-z-]+: [\w ,.:/()@"+-]{0,100}(?:\r?\n|\\+[nr])` + gap + `*){0,8}` +
		`(` + digit + `{16,}(?:(?:\\/|` + gap + `+` + digit + `{16})` + digit + `*)*)` +
		`(?:((?:` + gap + `+` + digit + `+){1,2})` + gap + `*----[- ]END)?`)
})

func (s *scanner) privateKey(i int) Match {
	const opening, spaced, dashes = "-----BEGIN ", "---- BEGIN ", "----"
	if !strings.HasPrefix(s.text[i:], opening) && !strings.HasPrefix(s.text[i:], spaced) {
		return Match{}
	}
	labelEnd := s.span(i+len(opening), 40, func(b byte) bool { return isUpperOrDigit(b) || b == ' ' })
	if !strings.Contains(s.text[i:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(s.text[labelEnd:], dashes) {
		return Match{}
	}
	return s.keyBody(s.span(labelEnd, len(dashes)+1, func(b byte) bool { return b == '-' }))
}

func (s *scanner) keyBody(body int) Match {
	at := privateKeyBody().FindStringSubmatchIndex(s.text[body:])
	if at == nil {
		return Match{}
	}
	return matchOf(body+at[2], body+max(at[3], at[5]), privateKey)
}

func vendorStarts() (starts []string) {
	for _, vendor := range vendors {
		starts = append(starts, vendor.prefixes...)
	}
	return starts
}
