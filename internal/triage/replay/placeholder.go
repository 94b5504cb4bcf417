package replay

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/cloud/geography"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/paste"
	"github.com/emulator/emulator/internal/triage/placeholder"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// freeText are the fields that take any text, so that what looks like a placeholder does no harm or is meant.
var freeText = []string{
	"properties", "metadata", "args", "description", "queries", "scriptVariables", "sysctls", "displayName", "parameters", "regexes",
	"fields", "filter", "updateMask", "recurrence", "password", "mainClass", "stepId", "prerequisiteStepIds", "script",
}

func (s *session) isPlaceholder(text string) bool {
	if !s.text.Variables[text] && !placeholder.Marked().MatchString(text) && !placeholder.Worded().MatchString(text) {
		return false
	}
	// Where Google itself refused the name, it was really sent.
	answer := s.current.Answer
	isRefused := answer != nil && strings.Contains(answer.Message, text) && refusesName().MatchString(answer.Message)
	return !isRefused || placeholder.Marked().FindString(text) == text
}

var refusesName = lazy.Regexp(`must match|must be a match|[Ii]nvalid value for field|Invalid name`)

// withStandIns returns a copy of a request in which valid names stand for the placeholders.
func (s *session) withStandIns(read *paste.Request) *paste.Request {
	r := *read
	if s.recorded != nil {
		r.Values = maps.Clone(read.Values)
		return &r
	}
	r.Path = s.replacePath(paste.Unescape(read.Path), "")
	if prefix, _, regional := strings.Cut(r.Host, "-dataproc."); regional && !geography.IsRegion(prefix) {
		r.Host = hostOf(&r)
	}
	r.Route, _ = s.router.Resolve(r.Method, r.Host, paste.EscapePath(r.Path))
	r.Values = map[string][]string{}
	for name, values := range read.Values {
		for _, value := range values {
			if strings.HasSuffix(name, "Id") {
				value = s.replaceID("id", value)
			}
			r.Values.Add(name, value)
		}
	}
	if r.Supplied.Exists() {
		r.Body = r.Body.Patched(r.Supplied)
	}
	if typ := r.Route.BodyType(); typ != nil {
		r.Body = s.replaceIn(typ, r.Body)
	}
	return &r
}

func (s *session) replaceIn(typ *schema.Message, value jsontree.Value) jsontree.Value {
	if value.Kind != jsontree.Object {
		return value
	}
	object := jsontree.Record()
	for _, m := range value.Members {
		if f := typ.Field(m.Key); f != nil && (!slices.Contains(freeText, f.Name) || s.text.Variables[m.Value.Text]) {
			m.Value = s.replaceField(typ, f, m.Value, f.List || f.Map)
		}
		if m.Value.Exists() {
			object.Members = append(object.Members, m)
		}
	}
	return object
}

func (s *session) replaceField(owner *schema.Message, f *schema.Field, value jsontree.Value, isWhole bool) jsontree.Value {
	switch {
	case isWhole && value.Kind >= jsontree.Array:
		result := jsontree.Value{Kind: value.Kind}
		for _, item := range value.Items {
			if item = s.replaceField(owner, f, item, false); item.Exists() {
				result.Items = append(result.Items, item)
			}
		}
		for _, m := range value.Members {
			if m.Value = s.replaceField(owner, f, m.Value, false); m.Value.Exists() {
				if !placeholder.Markup().MatchString(m.Key) {
					m.Key = placeholder.Marked().ReplaceAllString(m.Key, "redacted")
				}
				result.Members = append(result.Members, m)
			}
		}
		return result
	case value.Kind != jsontree.String:
		return s.replaceIn(f.Message(), value)
	}
	// Enum values and labels are often in capitals or crossed out, and still meant.
	isMarked := placeholder.Marked().MatchString(value.Text) || s.text.Variables[value.Text]
	switch {
	case f.Name == "key", f.Name == "value", placeholder.Markup().MatchString(value.Text):
		return value
	case f.Enum != nil && (!isMarked || isEnumName(f.Enum, value.Text)):
		return value
	case f.Map && !isWhole && !isMarked && !placeholder.Worded().MatchString(value.Text):
		return value
	}
	role := roleOf(owner, f)
	isHidden := s.isPlaceholder(value.Text) || placeholder.CrossedOut().MatchString(value.Text)
	if isHidden && (isWhole || f.Kind != protoreflect.StringKind || role == "" && (!strings.Contains(value.Text, "/") || isRange(f))) {
		s.assume("%s is a placeholder, so %s is left out", value.Text, f.Name)
		return jsontree.Value{}
	}
	if f.Kind != protoreflect.StringKind {
		return value
	}
	return jsontree.Text(s.replacePath(value.Text, role))
}

func isEnumName(enum *schema.Enum, text string) bool {
	_, known := enum.Named(text)
	return known
}

func isRange(f *schema.Field) bool { return strings.Contains(strings.ToLower(f.Name), "cidr") }

// replacePath replaces the placeholders in a name, a URI or an address.
func (s *session) replacePath(text, role string) string {
	if id, isPool := strings.CutSuffix(text, ".svc.id.goog"); isPool {
		return s.replaceID("project", id) + ".svc.id.goog"
	}
	if user, domain, isEmail := strings.Cut(text, "@"); isEmail && !strings.Contains(text, "/") {
		if project, isAccount := strings.CutSuffix(domain, ".iam.gserviceaccount.com"); isAccount {
			domain = s.replaceID("project", project) + ".iam.gserviceaccount.com"
		}
		return s.replaceID("id", user) + "@" + s.replaceID("id", domain)
	}
	segments := strings.Split(text, "/")
	if len(segments) == 1 || s.text.Variables[text] {
		return s.replaceID(cmp.Or(role, "id"), text)
	}
	for i, segment := range segments {
		role = "id"
		if i == 2 && segments[0] == "gs:" {
			role = "bucket"
		} else if i > 0 {
			role = cmp.Or(roles[segments[i-1]], role)
		}
		id, verb := segment, ""
		if colon := strings.LastIndexByte(segment, ':'); colon > 0 && i == len(segments)-1 && !strings.ContainsAny(segment[colon:], ">})") {
			id, verb = segment[:colon], segment[colon:]
		}
		segments[i] = s.replaceID(role, id) + verb
	}
	return strings.Join(segments, "/")
}
