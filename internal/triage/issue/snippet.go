package issue

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/pulumi"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Form is how a snippet was written.
type Form string

// The forms, in the words that a verdict uses.
const (
	Configuration Form = "configuration"
	Diff          Form = "diff"
	Plan          Form = "plan"
	Program       Form = "Pulumi program"
)

// Snippet is one stretch of code: whole blocks, a fragment or values of variables.
type Snippet struct {
	Form       Form
	Line, Post int
	Config     *tfconfig.Node
	Before     *tfconfig.Node // the other side of a diff or a plan
	Uncomment  *tfconfig.Node // Config with the code in its comments, where the report says to uncomment it
	Lead       string         // the words before it, in lower case

	changed []string // the names on a plan's changed lines
}

// maxSnippets bounds the snippets that are kept; a long log has many lines that look like one.
const maxSnippets = 200

// findSnippets reads the code, and returns the lines that are none.
func (i *Issue) findSnippets(lines []line) (prose []line) {
	texts, bare := make([]string, len(lines)), make([]string, len(lines))
	for n, l := range lines {
		texts[n], bare[n] = l.text, withoutArrow(unmarked(l.text))
	}
	programs := pulumi.Read(texts)
	whole, offset := strings.Join(bare, "\n"), 0
	uncomments := strings.Contains(strings.ToLower(whole), "uncomment")
	var lead []string
	for n := 0; n < len(lines); {
		s := Snippet{Line: lines[n].number, Post: lines[n].post, Lead: strings.ToLower(strings.Join(lead[max(0, len(lead)-3):], " "))}
		used := 1
		switch {
		case len(programs) > 0 && programs[0].First <= n:
			s.Form, s.Config, used = Program, tfconfig.Block("", programs[0].Resource), max(0, programs[0].Last+1-n)
			programs = programs[1:]
		case isProgramText(n, texts[n], programs):
		case tfconfig.IsStatement(bare[n]) && len(i.Snippets) < maxSnippets:
			s.Config, used = tfconfig.Read(whole[offset:])
			s.readSides(texts[n:n+used], texts[max(0, n-3):n], uncomments)
		default:
			prose = append(prose, lines[n])
			if text := strings.TrimSpace(texts[n]); text != "" && text != tfconfig.Fence {
				lead = append(lead, text)
			}
		}
		if s.Config != nil {
			i.add(s)
			lead = nil
		}
		for range used {
			offset, n = offset+len(bare[n])+1, n+1
		}
	}
	return prose
}

var programText = lazy.Regexp(`^\s*(?:import |from \S+ import|const |let |export )|^\s*\w+ = |^\s*\w+=.*[,(]$|;$`)

// isProgramText reports whether a line is code that leads up to a program's next resource.
func isProgramText(n int, text string, following []pulumi.Found) bool {
	const lead = 60
	return len(following) > 0 && following[0].First-n < lead && programText().MatchString(text) && !strings.Contains(text, `resource "`)
}

// add joins a program's resource to those right before it.
func (i *Issue) add(s Snippet) {
	if last := len(i.Snippets) - 1; s.Form == Program && last >= 0 && i.Snippets[last].Form == Program && s.Lead == "" {
		if resource := s.Config.Body[0]; i.Snippets[last].Post == s.Post && i.Snippets[last].Config.Get(resource.Key()) == nil {
			i.Snippets[last].Config.Set(resource)
			return
		}
	}
	if len(s.Config.Body) > 0 && len(i.Snippets) < maxSnippets {
		i.Snippets = append(i.Snippets, s)
	}
}

var commentMark = lazy.Regexp(`^\s*(?:#+|//)`)

func (s *Snippet) readSides(lines, above []string, uncomments bool) {
	switch {
	case isPlan(lines, above):
		before, after, changed := planSides(lines)
		s.Form, s.Before, s.Config, s.changed = Plan, fromPlan(before), fromPlan(after), changed
	case isDiff(lines):
		s.Form, s.Before, s.Config = Diff, read(diffSide(lines, "-")), read(diffSide(lines, "+"))
	default:
		s.Form = Configuration
		if !uncomments {
			return
		}
		bared := slices.Clone(lines)
		for n, text := range lines {
			if code := commentMark().ReplaceAllString(text, ""); tfconfig.IsStatement(code) || strings.Trim(code, " }],") == "" {
				bared[n] = code
			}
		}
		if with := read(bared); with.Print() != s.Config.Print() {
			s.Uncomment = with
		}
	}
}

func read(lines []string) *tfconfig.Node {
	config, _ := tfconfig.Read(strings.Join(lines, "\n"))
	return config
}

func fromPlan(lines []string) *tfconfig.Node {
	config := read(lines).Mark(tfconfig.FromPlan)
	for _, resource := range config.Resources() {
		resource.Partial = true
	}
	return config
}
