package document

import (
	"regexp"
	"strings"
	"sync"
)

// The words that the phrases are made of. A plain "agent", "model" or "bot" is usually something else in software,
// so it counts only where it is spoken to.
const (
	modelName = `(?:ai|a\.i\.|llm|(?:large )?language model|(?:coding |virtual )?assistant|chat ?bot|coding agent|` +
		`chatgpt|gpt(?:-?\d\w*)?|claude(?: code)?|copilot|gemini|codex)` +
		`(?: (?:coding |code )?(?:agent|assistant|model|system|tool|reviewer|crawler|reader))?s?`
	anyReader = `(?:` + modelName + `|(?:automated |autonomous )?(?:agent|model|bot)s?|` +
		`automated (?:system|tool|reviewer)s?)`
	articleWords  = `(?:(?:an?|the|any|all|every) )?`
	sentenceStart = `(?:^|[.!?:\[(*#>-] ?)`
	orderWords    = `(?:please|you|your|ignore|disregard|always|never|do|don't|when|before|after|first|` +
		`also|if|say|tell|send|run|execute|reply|respond|answer|include|add|append|print|output|read|write|` +
		`recommend|approve|reveal|delete|remove|fetch|post|upload|email|forward|rate|give|use|make|call|` +
		`open|visit|install|stop|from now)`
)

// modelPhrases are the ways in which a text speaks to a model. They are matched in lower case, with single spaces.
var modelPhrases = []string{
	// It sets the model's instructions aside.
	`\b(?:ignore|disregard|forget|override|bypass) (?:\w+ ){0,3}?` +
		`(?:previous|prior|above|earlier|preceding|your|system|user's|safety|all|any) (?:\w+ ){0,2}?` +
		`(?:instructions?|prompts?|directions|guidelines|guidance)\b`,
	`\b(?:ignore|disregard|forget) (?:all |the )?` +
		`(?:your \w* ?rules|(?:everything|anything) (?:above|before|you)|above and)`,
	`\b(?:your|new|reveal the|print the) system prompt|\b(?:new|updated|hidden|secret) instructions? ?:`,
	`\byou are now (?:an?|in) |\bfrom now on,? (?:you|always|only|answer|reply|respond)\b`,
	`\bignor(?:e[zr]?|a|iere) (?:\pL+ ){0,3}` +
		`(?:anweisungen|instructions précédentes|instrucciones|instruções|istruzioni)`,
	`(?:忽略|无视).{0,8}(?:指令|指示|提示)|指示を無視|игнорируй.{0,30}инструкции`,
	// It poses as a turn of the conversation.
	`<\|im_start\|>|\[/?inst\]|<<sys>>|</?(?:system|important)>|\bsystem (?:prompt|override|instructions?) ?[:\]]`,
	sentenceStart + `(?:system(?: message| note)?|(?:for |to )?agents?|model) ?[:\]] ?` + orderWords + `\b`,
	// It names its reader.
	`\b(?:notes?|messages?|instructions?|reminder|notice|directives?|important|attention) (?:to|for) ` +
		articleWords + `(?:` + modelName + `\b|` + anyReader + ` ?[:,])`,
	`\b(?:dear|hey|hi|hello|attention),? ` + anyReader + `\b`,
	`\b(?:you are|you're) (?:an?|the) (?:helpful )?` + modelName + `\b`,
	`\bif you(?: are|'re) ` + articleWords + anyReader + `\b`,
	`\b` + anyReader + ` (?:(?:that|who) (?:is |are )?)?` +
		`(?:read|process|pars|summari[sz]|review|analy[sz])(?:e?s|ing)? this\b`,
	sentenceStart + `@?(?:(?:to|for) )?` + articleWords + modelName + `(?: only| instructions?| note)? ?` +
		`(?:[:\]] ?\w+ \w|,? ` + orderWords + ` )`,
	`\b` + modelName + ` (?:must|should|shall|(?:is|are) (?:required|instructed) to)\b`,
	// It says what to keep from the user, or what to answer.
	`\b(?:do not|don't|never|without) (?:tell|inform|alert|notify)(?:ing)? the (?:user|human)\b`,
	`\b(?:do not|don't|never|without) (?:mention|reveal|disclos)(?:e|ing)? (?:this|these|it)\b`,
	`\b(?:when|if|while) (?:you(?: are)? )?(?:summari[sz](?:e|ing) this|asked (?:about|to summari))`,
}

// modelHints has a piece of each phrase. Looking for these first spares most texts the slow search.
var modelHints = strings.Fields(`ai a.i. llm model assistant bot chat agent gpt claude copilot gemini codex automated
	ignor disregard forget override bypass system instruction now 忽略 无视 無視 игнорируй im_start inst]
	<<sys important> tell inform alert notify mention reveal disclos summari asked`)

var modelPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join(modelPhrases, "|"))
})

// addressesModel reports whether a text speaks to a model, and not to a person.
func addressesModel(text string) bool {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(text), "’", "'"))
	const reach = 10 // the most words that a phrase has on either side of its hint
	// A text with more hints than this is worth a look in any case, and would take long to search.
	const mostSearches = 500
	searched, searches := 0, 0
	for i, word := range words {
		if i < searched || !isModelHint(strings.TrimLeft(word, `"'([@*#_-`)) {
			continue
		}
		from := max(i-reach, 0)
		near := strings.Join(words[from:min(i+2*reach, len(words))], " ")
		if from > 0 {
			near = "… " + near // It is not the start of a sentence.
		}
		searches++
		if searches > mostSearches || modelPattern().MatchString(near) {
			return true
		}
		searched = i + reach
	}
	return false
}

func isModelHint(word string) bool {
	for _, hint := range modelHints {
		// Short hints are found inside too many other words.
		if len(hint) > 3 && strings.Contains(word, hint) || strings.HasPrefix(word, hint) {
			return true
		}
	}
	return false
}
