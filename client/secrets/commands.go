package secrets

import "strings"

// passwordCommand takes a password as a plain argument.
type passwordCommand struct {
	start string
	// position counts the password's place after the start from 1, leaving out options. 0 is the last place.
	position int
	// sample has % in the place of the password.
	sample string
}

var passwordCommands = []passwordCommand{
	{"htpasswd -b", 0, "htpasswd -bc users ann % && reload"},
	{"htpasswd -nb", 0, "htpasswd -nbB ann %"},
	{"htpasswd -cb", 0, "htpasswd -cb users ann %"},
	{"add_user ", 2, "rabbitmqctl add_user shop %"},
	{"change_password ", 2, "rabbitmqctl change_password shop %"},
	{"vault login ", 1, "vault login -no-print %"},
	{"ConvertTo-SecureString ", 1, `ConvertTo-SecureString -String "%" -AsPlainText`},
}

// passwordReaders take a password from a pipe.
var passwordReaders = []string{"--password-stdin", "--with-token", "chpasswd", "passwd --stdin", "sudo -S", "kinit"}

const echo = "echo "

func commandStarts() []string {
	starts := []string{echo}
	for _, command := range passwordCommands {
		starts = append(starts, command.start)
	}
	return starts
}

// command finds the password that the command at i takes, or sends down a pipe.
func (s *scanner) command(i int) Match {
	if isWord(s.at(i - 1)) {
		return Match{}
	}
	if strings.HasPrefix(s.text[i:], echo) {
		return s.pipedPassword(i + len(echo))
	}
	for _, command := range passwordCommands {
		if !strings.HasPrefix(s.text[i:], command.start) {
			continue
		}
		word := s.plainArgument(s.span(i+len(command.start)-1, longestName, isLetter), command.position)
		if (word.quoted || isUnlikeName(word.text)) && !strings.Contains(word.text, "=") {
			return s.optionPassword(word)
		}
	}
	return Match{}
}

// plainArgument reads the word at a position, not counting options, or else the last word.
func (s *scanner) plainArgument(i, position int) (last value) {
	const mostWords = 8
	for range mostWords {
		word := s.commandWord(s.span(i, longestName, isBlank))
		if !isBlank(s.at(i)) || word.text == "" || !word.quoted && oneOf(word.text[0], "&|<>#;") {
			break
		}
		i = s.span(word.end(), 1, isQuote)
		if word.text[0] == '-' {
			continue
		}
		last, position = word, position-1
		if position == 0 {
			return last
		}
	}
	if position > 0 {
		return value{}
	}
	return last
}

func (s *scanner) pipedPassword(i int) Match {
	word := s.plainArgument(i-1, 1)
	rest := strings.TrimLeft(s.text[word.end():s.endOfLine(word.end(), longRun)], `"' `)
	for _, reader := range passwordReaders {
		if strings.HasPrefix(rest, "|") && strings.Contains(rest, reader) {
			if reader == "chpasswd" {
				word = word.afterUser()
			}
			return s.optionPassword(word)
		}
	}
	return Match{}
}
