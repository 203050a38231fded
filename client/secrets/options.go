package secrets

import "strings"

// passwordOption is a short option that takes a password, but only in some programs.
type passwordOption struct {
	programs, flags []string
	form            optionForm
	// sample has % in the place of the password.
	sample string
}

type optionForm int

const (
	nextWord  optionForm = iota // -p X
	joined                      // -pX, since a word after a blank is something else
	afterUser                   // -u user:X
)

var passwordOptions = []passwordOption{
	{[]string{"mysql", "mariadb", "7z"}, []string{"-p"}, joined, "mysqldump -uroot -p% shop"},
	{[]string{"sshpass"}, []string{"-p"}, nextWord, "sshpass -p % ssh host"},
	{[]string{" login"}, []string{"-p"}, nextWord, "docker login -u ci -p % registry.test"},
	{[]string{"mongo", "cqlsh", "cypher-shell"}, []string{"-p"}, nextWord, "mongosh -u app -p %"},
	{[]string{"redis-cli", "valkey-cli"}, []string{"-a", "--pass"}, nextWord, "redis-cli -h cache -a % ping"},
	//nolint:misspell // The broker is spelt so.
	{[]string{"sqlcmd", "bcp ", "mosquitto_", "zip ", "ipmitool"}, []string{"-P"}, nextWord, "sqlcmd -U sa -P %"},
	{[]string{"ldap"}, []string{"-w"}, nextWord, "ldapsearch -D cn=admin -w % -b dc=test"},
	{[]string{"openssl enc", "openssl aes"}, []string{"-k"}, nextWord, "openssl enc -aes256 -k % -in a"},
	{[]string{"openssl"}, []string{"-pass", "-passin", "-passout"}, afterUser, "openssl rsa -passin pass:%"},
	{[]string{"curl", "etcdctl"}, []string{"-u", "--user", "--proxy-user"}, afterUser, "curl -u ann:% host"},
	{[]string{"smbclient", "rpcclient"}, []string{"-U"}, afterUser, "smbclient //files/a -U ann:%"},
	{[]string{"http ", "https "}, []string{"-a", "--auth"}, afterUser, "http -a ann:% host"},
}

func optionStarts() []string {
	starts := []string{"--", "-s"} // any long option, and Java's -storepass
	for _, option := range passwordOptions {
		starts = append(starts, option.flags...)
	}
	return starts
}

// option finds the secret that the command-line option at i takes. The command may be a list of strings.
func (s *scanner) option(i int) Match {
	if before := s.at(i - 1); !isBlank(before) && !isQuote(before) {
		return Match{}
	}
	end := s.span(i, longestName, isWord)
	flag := s.text[i:end]
	for _, option := range passwordOptions {
		for _, known := range option.flags {
			isJoined := option.form == joined && strings.HasPrefix(flag, known)
			if flag != known && !isJoined || !s.runs(i, option.programs...) {
				continue
			}
			if isJoined {
				return s.optionPassword(s.commandWord(i + len(known)))
			}
			word := s.commandWord(s.nextArgument(end))
			if option.form == afterUser {
				word = word.afterUser()
			}
			return s.optionPassword(word)
		}
	}
	kind := kindOfName(flag)
	if kind == "" || kind == authorization || strings.HasPrefix(flag, "--no-") {
		return Match{}
	}
	// In a manual, an ordinary word follows the option.
	word := s.commandWord(s.nextArgument(end))
	isLiteral := isUnlikeName(word.text) || word.quoted && s.at(end) == ' '
	word.quoted = true
	if !isLiteral || strings.HasPrefix(word.text, "-") || !word.isSecret(flag, kind, s.syntax) {
		return Match{}
	}
	if token := s.vendorToken(word.start); token.Kind != "" {
		return token
	}
	return word.match(kind)
}

// afterUser is the X of user:X, or of Samba's user%X. To OpenSSL, env: and file: only say where X is.
func (v value) afterUser() value {
	user, rest, found := strings.Cut(v.text, ":")
	if !found {
		user, rest, _ = strings.Cut(v.text, "%")
	}
	if user == "env" || user == "file" {
		rest = ""
	}
	v.start, v.text = v.end()-len(rest), rest
	return v
}

// nextArgument skips from the end of a word to the next: over blanks, a continued line, or what is between two items
// of a list. It returns the end of the text if no argument follows.
func (s *scanner) nextArgument(end int) int {
	i := s.span(s.span(end, 1, func(b byte) bool { return b == '\\' && isQuote(s.at(end+1)) }), 1, isQuote)
	next := s.span(i, longestName, isSpace)
	isBelow := strings.Contains(s.text[i:next], "\n")
	switch {
	case s.at(next) == ',' && (i > end || s.language == yamlFile), s.at(next) == '\\' && isSpace(s.at(next+1)),
		isBelow && s.language == yamlFile && strings.HasPrefix(s.text[next:], "- "):
		return s.span(next+1, longestName, isSpace)
	case isBelow || i > end || next == end:
		return len(s.text)
	}
	return next
}

// commandWord reads one word, less the punctuation of the list or sentence that the command is in.
func (s *scanner) commandWord(i int) value {
	if isQuote(s.at(i)) && oneOf(s.at(i+1), ",:)]} ") { // the quote closes a string
		return value{start: i}
	}
	word := s.valueAt(i)
	if !word.quoted {
		word.text = strings.TrimRight(word.text, ",:)]}")
	}
	return word
}

// runs reports whether one of the programs is named before i, in the same command.
func (s *scanner) runs(i int, programs ...string) bool {
	before := s.textBefore(i)
	for end := len(before); end > 0; {
		end = strings.LastIndexAny(before[:end], "\n|;&")
		if end < 0 || before[end] != '\n' || !endsWithAny(before[:end], `\`, "\\\r") {
			before = before[end+1:]
			break
		}
	}
	for _, program := range programs {
		if strings.Contains(before, program) {
			return true
		}
	}
	return false
}

// optionPassword leaves alone the port in "docker run --name mongo -p 27017:27017", which has no letter.
func (s *scanner) optionPassword(word value) Match {
	if len(word.text) < 6 || word.text[0] == '-' || isPlaceholder(word.text) || isLocation(word.text) ||
		!some(strings.TrimSuffix(word.text, "/tcp"), isLetter) {
		return Match{}
	}
	return word.match(password)
}
