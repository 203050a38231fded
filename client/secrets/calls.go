package secrets

// loginCall is a function that takes a password or a key with no name on it, most often after a user.
type loginCall struct {
	// endings are those of the function's name, in any letter case.
	endings []string
	// position counts the password's place among the arguments from 1.
	position int
	// sample has % in the place of the password.
	sample string
}

var loginCalls = []loginCall{
	{[]string{"PlainAuth"}, 3, `smtp.PlainAuth("", user, "%", host)`},
	{[]string{"auth", "auth=", "auth = ", "authenticate"}, 2, `requests.get(url, auth=("admin", "%"))`},
	{[]string{"login", "signIn", "bind_s"}, 2, `smtp.login(sender, '%')`},
	{[]string{"credential", "credentials", "authentication"}, 2, `new NetworkCredential("ann", "%")`},
	{[]string{"UserPassword", "AndPassword", "Credentials.basic"}, 2, `url.UserPassword("ann", "%")`},
	{[]string{"jwt.sign", "jwt.verify", "jwt.encode", "jwt.decode", "createHmac"}, 2, `jwt.sign({id, role}, '%')`},
	{[]string{"SecretKeySpec", "Fernet", "hmac.new", "HMAC256"}, 1, `new SecretKeySpec("%".getBytes(), "AES")`},
	{[]string{"algoliasearch", "twilio", "razorpay"}, 2, `twilio(account, '%')`},
	{[]string{"getConnection"}, 3, `DriverManager.getConnection(url(), "app", "%");`},
	{[]string{"mysqli", "mysqli_connect", "mysql_connect", "new PDO", "new Sequelize"}, 3, `new PDO($dsn, 'app', '%')`},
}

func callStarts() (starts []string) {
	for _, call := range loginCalls {
		for _, ending := range call.endings {
			starts = append(starts, ending[len(ending)-1:]+"(")
		}
	}
	return starts
}

// pairInCall finds the password among the arguments of the call whose name ends with the byte at i.
func (s *scanner) pairInCall(i int) Match {
	if !mayEndCallName(s.at(i-1), s.text[i]) {
		return Match{}
	}
	for _, call := range loginCalls {
		if !endsWithAny(s.text[:i+1], call.endings...) {
			continue
		}
		word := s.argument(i+2, call.position)
		if !word.quoted || !isUnlikeName(word.text) || !word.isSecret("", password, code) {
			return Match{}
		}
		return word.match(password)
	}
	return Match{}
}

// callEndings has, for the last byte of each name, the bytes before it. That rules out most calls at once.
var callEndings = func() (before [256]string) {
	for _, call := range loginCalls {
		for _, ending := range call.endings {
			before[ending[len(ending)-1]] += ending[len(ending)-2 : len(ending)-1]
		}
	}
	return before
}()

func mayEndCallName(a, b byte) bool { return oneOf(a, callEndings[b]) }

// argument reads the argument at a position, given the start of the first.
func (s *scanner) argument(i, position int) value {
	depth := 0
	for end := min(i+longRun, len(s.text)); i < end && depth >= 0; i++ {
		switch b := s.text[i]; {
		case isSpace(b):
		case position == 1:
			return s.valueAt(i)
		case isQuote(b):
			i = s.span(i+1, longRun, func(inside byte) bool { return inside != b })
		case oneOf(b, "([{"):
			depth++
		case oneOf(b, ")]}"):
			depth--
		case b == ',' && depth == 0:
			position--
		}
	}
	return value{}
}
