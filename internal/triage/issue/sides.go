package issue

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

var (
	// Markdown shows the marks of a plan that was not fenced as bullets.
	marker         = lazy.Regexp(`^\s*(-/\+|\+/-|[-+~!•*])(?: +|\b|([}\]"]))`)
	arrow          = lazy.Regexp(`^(\s*(?:(?:"[^"]*"|[\w.-]+)\s*= )?)("(?:\\.|[^"\\])*"|[^"#]*?) -> (.*)$`)
	planNote       = lazy.Regexp(`\s+# forces replacement.*|\s*\(forces new resource\)`)
	planValue      = lazy.Regexp(`\((?:known after apply|sensitive value|sensitive)\)`)
	planTitle      = lazy.Regexp(`# \S.* (?:will be|must be|has changed|is tainted)`)
	negativeNumber = lazy.Regexp(`^\s*-\d`)
	firstName      = lazy.Regexp(`^\s*(\w+)`)
)

func markOf(text string) string {
	if m := marker().FindStringSubmatch(text); m != nil && !negativeNumber().MatchString(text) {
		return m[1]
	}
	return ""
}

func unmarked(text string) string {
	if markOf(text) == "" {
		return text
	}
	return marker().ReplaceAllString(text, "$2")
}

// withoutArrow keeps the old side of a plan's line, which has all of its brackets.
func withoutArrow(text string) string {
	old, _ := splitArrow(text)
	return old
}

func splitArrow(text string) (before, after string) {
	if !strings.Contains(text, " -> ") {
		return text, text
	}
	m := arrow().FindStringSubmatch(planNote().ReplaceAllString(text, ""))
	switch {
	case m == nil:
		return text, text
	case strings.HasSuffix(m[2], "}") || strings.HasSuffix(m[2], "]") || strings.HasSuffix(m[2], ")"):
		if len(strings.TrimSpace(m[2])) == 1 {
			return m[1] + m[2], m[1] + m[2]
		}
	}
	return m[1] + m[2], m[1] + m[3]
}

func isPlan(lines, above []string) bool {
	return slices.ContainsFunc(above, planTitle().MatchString) || slices.ContainsFunc(lines, func(text string) bool {
		mark := markOf(text)
		return mark == "~" || len(mark) > 1 && mark != "•" || planValue().MatchString(text) || mark != "" && strings.Contains(text, " -> ")
	}) || strings.HasPrefix(strings.TrimSpace(lines[0]), "+ resource ")
}

// isDiff tells a diff from a list whose items happen to be attributes.
func isDiff(lines []string) bool {
	var marked, removed, all int
	for _, text := range lines {
		if strings.TrimSpace(text) != "" {
			all++
		}
		if mark := markOf(text); (mark == "+" || mark == "-") && (tfconfig.IsStatement(unmarked(text)) || strings.HasPrefix(unmarked(text), `"`)) {
			if marked++; mark == "-" {
				removed++
			}
		}
	}
	return marked > 0 && removed < all
}

// diffSide returns the lines with no mark, and those with one of the two.
func diffSide(lines []string, kept string) (side []string) {
	for _, text := range lines {
		if mark := markOf(text); mark == kept || mark != "+" && mark != "-" {
			side = append(side, unmarked(text))
		}
	}
	return side
}

// planSides returns the state that a plan starts from and the one that it wants. A closing
// bracket has no mark there, so it takes that of the line that opened it.
func planSides(lines []string) (before, after, changed []string) {
	var open []string
	for _, text := range lines {
		mark := markOf(text)
		old, wanted := splitArrow(planNote().ReplaceAllString(unmarked(text), ""))
		code, _, _ := strings.Cut(strings.TrimSpace(old), " #")
		onlyLeadsThere := mark == "~" && strings.HasSuffix(code, "{") && !strings.Contains(code, "=")
		isNoise := slices.Contains(open, "+") || planValue().MatchString(text) || strings.HasSuffix(text, "-> null")
		if name := firstName().FindStringSubmatch(code); name != nil && mark != "" && !onlyLeadsThere && !isNoise {
			changed = append(changed, name[1])
		}
		if len(open) > 0 && (open[len(open)-1] == "+" || open[len(open)-1] == "-") {
			mark = open[len(open)-1]
		}
		if len(open) > 0 && strings.IndexAny(code, "}])") == 0 {
			open = open[:len(open)-1]
		}
		if code != "" && strings.ContainsAny(code[len(code)-1:], "{[(") {
			open = append(open, mark)
		}
		if mark != "+" && !planValue().MatchString(old) {
			before = append(before, old)
		}
		if mark != "-" && !planValue().MatchString(wanted) && !strings.HasSuffix(wanted, "= null") {
			after = append(after, wanted)
		}
	}
	return before, after, changed
}
