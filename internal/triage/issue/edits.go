package issue

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Verb is what an edit does. The earlier ones say more.
type Verb int

// The verbs.
const (
	Change Verb = iota // to a value that the text gives
	Remove
	Add
	Touch // change to a value that the text does not give
	Start // no change: the value at first
)

// Edit is a change that the report describes in words or in a comment.
type Edit struct {
	Verb       Verb
	Line, Post int
	// Subject holds the words that may name the attribute; it is empty for "it".
	Subject  []string
	From, To string // expressions; "" where the text gives none
	// Told is set where the reporter tells of doing it, rather than of what would or should happen.
	Told bool
	// Later is set in a numbered step after one that applies.
	Later bool
	// InCode is set for a comment beside the attribute.
	InCode bool
}

const (
	value       = "(`[^`]+`" + `|"[^"]*"|'[^' ]*'|\[[^\]]*\]|\{[^}]*\}|[\w./:@-]*\w)`
	subject     = "((?:[`\"']?[\\w.\\[\\]-]+[`\"']? ){1,6}?)"
	changeVerbs = `(?:chang|updat|switch|modif|bump|increas|decreas|reduc|upgrad|edit|renam|flip|toggl|scal|rais|lower|resiz)\w*`
	object      = " ((?:[`\"']?[\\w.\\[\\]-]*\\w[`\"']? ?){1,5})"
)

var (
	changeTo         = lazy.Regexp(`(?i)\b(` + changeVerbs + `|set|setting) ` + subject + `(?:from ` + value + ` )?(?:to|->|=>|→) (?:be )?` + value)
	fromTo           = lazy.Regexp(`(?i)\bfrom ` + value + ` (?:to|->) ` + value)
	assignment       = lazy.Regexp("`\\s*([\\w.]+)\\s*=\\s*([^`]+?)\\s*`|\\b([a-z][\\w.]*) ?= ?" + value)
	inlineCode       = lazy.Regexp("`(\\w+ ?\\{[^`]*\\})`")
	removal          = lazy.Regexp(`(?i)\b(?:remov\w*|delet\w*|drop\w*|comment\w*(?: out)?|unset\w*|t(?:ake|ook) out)` + object)
	addition         = lazy.Regexp(`(?i)\b(?:add(?:ed|ing)?|attach\w*)` + object)
	switching        = lazy.Regexp(`(?i)\b(enabl(?:e|ed|ing)|turn\w* on|disabl(?:e|ed|ing)|turn\w* off)` + object)
	touching         = lazy.Regexp(`(?i)\b` + changeVerbs + object)
	isChange         = lazy.Regexp(`(?i)\b(?:` + changeVerbs + `|then|later|afterwards?|after|second|next|add(?:ed|ing)?)\b`)
	isTold           = lazy.Regexp(`(?i)^\s*\d+[.)]|\b(?:then|after|afterwards|when|i|we)\b`)
	isNotDone        = lazy.Regexp(`(?i)workaround|\bworks\b|\bfix|goes away|\bavoid|community note|please|\bignore_changes`)
	isOutput         = lazy.Regexp(`^\s*(?:#|[{}"]|\d+:|Error|Plan:|on \S+ line)`)
	sentence         = lazy.Regexp(`[^\d][.!?]\s+[A-Z]`)
	applies          = lazy.Regexp(`(?i)\b(?:apply|creat|deploy|provision|pulumi up)`)
	passive          = lazy.Regexp(`(?i)\b(?:is|are|was|were|be|been|being|gets?|got|wants? to|tries to|plans? to|will|would)(?: not| never| always| silently| also)? $`)
	preposition      = lazy.Regexp(`(?i) (?:on|in|to|from|by|when|after|for|with|at|and|but|then)\b`)
	startsWithChange = lazy.Regexp(`(?i)^\W*(?:\S+: )?(?:(?:cannot|can't|unable to) )?(?:` + changeVerbs + `|add|remov|delet|enabl|disabl|attach|detach)`)
	laterStep        = lazy.Regexp(`^\s*[2-9][.)] `)
)

// maxEdits bounds the edits that are kept.
const maxEdits = 100

// proseEdits reads the sentences. A title tells of a change that was made, unless the trouble comes with every run.
func proseEdits(prose []line, title line, recurs bool) (edits []Edit) {
	hasApplied := false // in an earlier step of the list
	for _, l := range prose {
		isLater := hasApplied && laterStep().MatchString(l.text)
		hasApplied = isLater || isStep(l.text) && applies().MatchString(l.text) || hasApplied && !isStep(l.text)
		if len(l.text) > 2000 || isOutput().MatchString(l.text) && l != title || len(edits) > maxEdits {
			continue
		}
		for _, words := range sentences(l.text) {
			if isNotDone().MatchString(words) {
				continue
			}
			for _, edit := range editsIn(words) {
				edit.Line, edit.Post, edit.Told = l.number, l.post, isTold().MatchString(words) || isStep(l.text) || l == title && !recurs && startsWithChange().MatchString(l.text)
				if edit.Later = isLater; isLater && edit.Verb == Start {
					edit.Verb = Change
				}
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

func isStep(text string) bool { return strings.IndexAny(strings.TrimSpace(text), "123456789") == 0 }

func sentences(text string) (parts []string) {
	start := 0
	for _, place := range sentence().FindAllStringIndex(text, -1) {
		parts, start = append(parts, text[start:place[0]+1]), place[1]-1
	}
	return append(parts, text[start:])
}

func editsIn(words string) (edits []Edit) {
	if edits = assignmentsIn(words); len(edits) > 0 {
		return edits
	}
	for _, m := range changeTo().FindAllStringSubmatch(words, -1) {
		edit := Edit{Subject: subjectOf(m[2]), From: expression(m[3]), To: expression(m[4])}
		if quoted := strings.TrimSpace(m[2]); quoted[0] == '"' && m[3] == "" {
			edit.From = expression(quoted) // changed "a" to "b"
		}
		if strings.HasPrefix(strings.ToLower(m[1]), "set") && !isChange().MatchString(words) && m[3] == "" {
			edit.Verb = Start
		} else if edit.To == "" {
			edit.Verb = Touch
		}
		edits = append(edits, edit)
	}
	if m := fromTo().FindStringSubmatch(words); m != nil && edits == nil {
		before, _, _ := strings.Cut(words, m[0])
		edits = append(edits, Edit{Subject: subjectOf(before), From: expression(m[1]), To: expression(m[2])})
	}
	for _, m := range switching().FindAllStringSubmatch(words, -1) {
		to := "true"
		if verb := strings.ToLower(m[1]); strings.HasPrefix(verb, "dis") || strings.HasSuffix(verb, "off") {
			to = "false"
		}
		if isStep(words) || isChange().MatchString(words) {
			edits = append(edits, Edit{Subject: subjectOf(m[2]), To: to})
		}
	}
	for verb, syntax := range []func() *regexp.Regexp{Remove: removal, Add: addition, Touch: touching} {
		if syntax == nil || Verb(verb) == Touch && len(edits) > 0 {
			continue
		}
		for _, place := range syntax().FindAllStringSubmatchIndex(words, -1) {
			// "The label is dropped" tells of the symptom, and in "add a taint to the pool" only the taint is added.
			what := preposition().Split(" "+words[place[2]:place[3]], 2)[0]
			if !passive().MatchString(words[:place[0]]) && what != "" {
				edits = append(edits, Edit{Verb: Verb(verb), Subject: subjectOf(what)})
			}
		}
	}
	return edits
}

// assignmentsIn reads code within a sentence. One assignment after another to the same name is a change.
func assignmentsIn(words string) (edits []Edit) {
	add := func(place int, path []string, source string) {
		edit := Edit{Verb: Start, Subject: []string{strings.Join(path, ".")}, To: source}
		last := len(edits) - 1
		switch lead := words[:place]; {
		case last >= 0 && slices.Equal(edits[last].Subject, edit.Subject):
			edits[last].Verb, edits[last].From, edits[last].To = Change, edits[last].To, edit.To
			return
		case removal().MatchString(lead + "x"):
			edit.Verb = Remove
		case isChange().MatchString(lead):
			edit.Verb = Change
		}
		edits = append(edits, edit)
	}
	if place := inlineCode().FindStringSubmatchIndex(words); place != nil {
		block, _ := tfconfig.Read(words[place[2]:place[3]])
		for path, node := range block.All() {
			if !node.IsBlock() {
				add(place[0], path, node.Expr)
			}
		}
		return edits
	}
	for _, place := range assignment().FindAllStringSubmatchIndex(words, -1) {
		m := assignment().FindStringSubmatch(words[place[0]:place[1]])
		if source := expression("`" + strings.Trim(m[2]+m[4], "`") + "`"); source != "" {
			add(place[0], []string{m[1] + m[3]}, source)
		}
	}
	return edits
}

var (
	nameSyntax = lazy.Regexp(`[a-zA-Z][\w.]*\w`)
	plainWord  = lazy.Regexp(`^[A-Z]?[a-z]+$`)
	plainValue = lazy.Regexp(`^(?:true|false|null|-?\d+(?:\.\d)?|(?:var|local|data|module|google_\w+)\.\S+|["\[{].*|\w+\(.*\))$`)
)

func subjectOf(words string) []string {
	return nameSyntax().FindAllString(tfconfig.ListIndex().ReplaceAllString(words, ""), -1)
}

// expression reads a value as prose writes it, where a string often has no quotation marks.
func expression(written string) string {
	isWord := plainWord().MatchString(written)
	switch written = strings.TrimSpace(strings.Trim(written, "`'")); {
	case strings.EqualFold(written, "true"), strings.EqualFold(written, "false"):
		return strings.ToLower(written)
	case written == "", isWord:
		return ""
	case !plainValue().MatchString(written):
		return tfconfig.Quote(written)
	case tfconfig.Parse(written) == nil:
		return ""
	}
	return written
}

var (
	commented     = lazy.Regexp(`^\s*"?([\w.:-]+)"?\s*(?:=\s*("[^"]*"|[^#"]*?|\[[^#]*\])|\{)\s*,?\s*(?:#+|\s//)\s*(.*)$`)
	commentTo     = lazy.Regexp(`(?i)(?:\b(?:` + changeVerbs + `|set)\b.*?\bto|->|=>) ` + value)
	commentThen   = lazy.Regexp(`(?i)^(?:then|later|afterwards|step 2):? ` + value + `$`)
	commentFrom   = lazy.Regexp(`(?i)\b(?:was|previously|originally|initially|before:|from):? ` + value)
	commentAdd    = lazy.Regexp(`(?i)\b(?:add(?:ed|ing)?|new)\b.*\b(?:this|later|after|second|step)|^<?-* ?(?:added|new)\W*$|\b(?:this|line|block) (?:is |was )?added`)
	commentRemove = lazy.Regexp(`(?i)\b(?:remov\w+|delet\w+|comment(?:ed)? out|comment this)\b.*\b(?:this|later|after|second|step|out)|^<?-* ?removed?\W*$`)
	commentTouch  = lazy.Regexp(`(?i)\b` + changeVerbs + ` (?:this|it|me)\b`)
)

// commentEdits reads a comment beside an attribute or a block that says how it changes.
func commentEdits(lines []line) (edits []Edit) {
	for _, l := range lines {
		if len(l.text) > 1000 || !strings.ContainsAny(l.text, "#/") || len(edits) > maxEdits {
			continue
		}
		m := commented().FindStringSubmatch(l.text)
		if m == nil || isNotDone().MatchString(m[3]) {
			continue
		}
		edit := Edit{Line: l.number, Post: l.post, Subject: []string{m[1]}, Told: true, InCode: true}
		to, from := commentTo().FindStringSubmatch(m[3]), commentFrom().FindStringSubmatch(m[3])
		if to == nil {
			to = commentThen().FindStringSubmatch(m[3])
		}
		switch {
		case m[2] != "" && (to != nil || from != nil):
			edit.From, edit.To = cmp.Or(expression(last(from)), m[2]), cmp.Or(expression(last(to)), m[2])
		case commentRemove().MatchString(m[3]):
			edit.Verb = Remove
		case commentAdd().MatchString(m[3]):
			edit.Verb = Add
		case commentTouch().MatchString(m[3]):
			edit.Verb = Touch
		default:
			continue
		}
		edits = append(edits, edit)
	}
	return edits
}

func last(match []string) string {
	if match == nil {
		return ""
	}
	return match[len(match)-1]
}
