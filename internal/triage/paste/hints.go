package paste

import (
	"strings"
	"time"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// hints are the first project, location and cluster that the text around a bare body names.
type hints map[string]Note

var (
	scalarAssignment = lazy.Regexp(`^\s*(?:const |let |var )?([A-Za-z_]\w*)(?:: *\w+)?\s*=\s*(["'“‘\d]|f["']|True|False)`)
	setting          = lazy.Regexp(`(?i)(?:--|\b)(project|region|zone|location|cluster)(?:[-_]?(?:id|name))?` +
		`(?:\s*=\s*["'“‘]?| +)([a-z][a-z0-9-]+)(["'”’\s]|$)`)
	placeInName   = lazy.Regexp(`projects/([^/\s"']+)/(?:regions|locations|zones)/([a-z0-9-]+)(?:/clusters/([a-z][a-z0-9-]*))?`)
	gcloudCluster = lazy.Regexp(`gcloud .*clusters (?:describe|export|create|import|update) ([a-z][a-z0-9-]*)`)
	planChange    = lazy.Regexp(`^\s*(?:- +"?([\w./-]+)"? +[={]|~ +"?([\w./-]+)"? += )`)
	dateAndTime   = lazy.Regexp(`^(\d{4})[-/](\d\d)[-/](\d\d)(?:T|,? )(\d\d:\d\d:\d\d)([.,]\d+)?(Z|[-+]\d\d:?\d\d)?`)
)

// observe notes what a line says about its surroundings: the time, variables and hints.
func (s *scanner) observe(l line) {
	if l.stamp != "" {
		if s.stamp = l.stamp; s.Date.IsZero() {
			s.Date = parseTime(l.stamp)
		}
	}
	if l.fromProvider || l.chatter {
		return
	}
	text := head(l.text)
	if m := planChange().FindStringSubmatch(text); m != nil && len(s.Planned) < maxVariables {
		s.Planned[strings.Clone(m[1]+m[2])] = true
	}
	if strings.Contains(text, "=") {
		s.observeAssignment(l)
	}
	s.hints.observe(text, l.number)
}

// observeAssignment notes name = "value". With a comma after it, that is a keyword argument instead.
func (s *scanner) observeAssignment(l line) {
	at := scalarAssignment().FindStringSubmatchIndex(head(l.text))
	if at == nil {
		return
	}
	p := literal{rest: l.text[at[4]:], variables: &s.variables}
	if value := p.value(); p.damage == nil && value.Kind < jsontree.Array && p.skip() != ',' && !s.variables.missing[value.Text] {
		s.variables.set(l.text[at[2]:at[3]], value, l.number)
	}
}

func (h hints) observe(text string, number int) {
	if strings.Contains(text, "=") || strings.Contains(text, " --") {
		for _, m := range setting().FindAllStringSubmatch(text, -1) {
			isQuoted := strings.ContainsAny(m[3], `"'”’`)
			if isQuoted || strings.HasPrefix(m[0], "--") {
				h.note(strings.ToLower(m[1]), m[2], number)
			}
		}
	}
	if strings.Contains(text, "gcloud ") {
		if m := gcloudCluster().FindStringSubmatch(text); m != nil {
			h.note("cluster", m[1], number)
		}
	}
	if _, known := h["location"]; !known && strings.Contains(text, "projects/") {
		if m := placeInName().FindStringSubmatch(text); m != nil {
			h.note("project", m[1], number)
			h.note("location", m[2], number)
			h.note("cluster", m[3], number)
		}
	}
}

func (h hints) note(kind, value string, number int) {
	if kind != "project" && kind != "cluster" {
		if kind = "location"; !geography.IsRegion(value) && !geography.IsZone(value) && value != "global" {
			return
		}
	}
	if _, known := h[kind]; !known && value != "" && value == strings.ToLower(value) {
		h[kind] = Note{number, strings.Clone(value)}
	}
}

// parseTime reads the times that logs print. One without a zone is taken as UTC.
func parseTime(text string) time.Time {
	m := dateAndTime().FindStringSubmatch(text)
	if m == nil {
		return time.Time{}
	}
	zone := strings.ReplaceAll(m[6], ":", "")
	if zone == "" {
		zone = "Z"
	}
	t, err := time.Parse("2006-01-02T15:04:05Z0700", m[1]+"-"+m[2]+"-"+m[3]+"T"+m[4]+m[5]+zone)
	if err != nil || t.Year() < 2014 { // before either API
		return time.Time{}
	}
	return t.UTC()
}
