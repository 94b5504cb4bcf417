package trial

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/report"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/server"
)

// explain follows an attribute from the configuration through the requests to the stored resource. The symptom is set
// only where an update never went out. Before and after are what the provider has and what it wants.
func (r *resource) explain(path jsontree.Path, d difference) Sign {
	s := Sign{Block: blockOf(r.address), Path: keysOf(path), Cause: verdict.Cause{Resource: r.address, Attribute: spell(path)}}
	isComputed := isUnknown(r.Value, path)
	if s.Configured, s.Stored = r.Value.Follow(path), d.before; isComputed {
		s.Configured = d.after
	}
	if r.earlier != nil && !isComputed && !isUnknown(r.earlier.Value, path) {
		s.Changed = !r.earlier.Value.Follow(path).Equal(s.Configured)
		s.Removed = s.Changed && !s.Configured.Exists()
	}
	field := fieldOf(r.message(), path)
	if field != nil && r.stored.Exists() {
		s.Field, s.Sent, s.Stored = field.String(), r.sent(field, s.Changed), r.stored.Follow(field)
	}
	s.narrow(d)
	isLeftOut := s.Field != "" && s.Configured.Exists() && !s.Sent.Exists()
	if isLeftOut && s.AreEntries && !s.Changed { // a replacement's plan also drops the entries that Google added
		s.Stored = entriesOf(s.Stored, func(key string) bool { return s.Configured.Get(key).Exists() })
	}
	// A rule has no part in it if it only copies the value into the default pool, or adds other entries to a map.
	if isAsSent := (s.Sent.Exists() || s.AreEntries) && s.Sent.Equal(s.Stored); !isAsSent {
		s.Rule = r.ruleBehind(field, s.Stored)
	}
	isAsBefore := s.Changed && (s.Field == "" || r.earlier.stored.Follow(field).Equal(r.stored.Follow(field)))
	switch {
	case d.isUnknown && isComputed && r.Value.Follow(path).Kind == jsontree.Null:
		s.Rule, s.Provider = "", "it is not at fault: the configuration works the value out anew in each run"
	case s.Changed && r.recent == 0 && len(r.writes) > 0:
		s.neverSent(NoRequest, "the update sent no request")
	case isAsBefore && s.Field != "" && !s.Sent.Exists():
		s.neverSent(LeftOutOfUpdate, "its update left this out")
	case isLeftOut:
		s.Fault, s.Provider, s.AnyValue = LeftOut, describe(s.Configured)+" was left out of the request", true
	case s.Rule != "":
		s.Fault = Rewritten
	case isBlocks(s.Configured) && s.Sent.Exists() && len(d.before.Items) == 0:
		s.Provider = "it reads a block that holds nothing back as no block"
	case s.Field == "" || s.Sent.Exists() && !agrees(s.Configured, s.Sent):
		s.Provider = "it sends or reads back something other than what is configured"
	case agrees(s.Configured, s.Stored):
		s.Fault, s.AnyValue = Misread, isZero(d.before)
		s.Provider = "Google stored what was sent, but the provider reads it back as " + report.Short(orNull(d.before))
	default:
		s.Provider = "it plans to undo what Google stored"
	}
	if d.isSecret {
		s.Configured, s.Sent, s.Stored, s.Provider = hidden, jsontree.Value{}, hidden, strings.Split(s.Provider, " as ")[0]
		s.Field = ""
	}
	return s
}

func orNull(value jsontree.Value) jsontree.Value {
	value.Kind = max(value.Kind, jsontree.Null)
	return value
}

func (s *Sign) neverSent(fault Fault, why string) {
	s.Symptom, s.Summary = verdict.SilentNoOp, "the second apply succeeds, and the change never reaches "+s.Resource
	s.Fault, s.Rule, s.Provider, s.AnyValue = fault, "", why, true
}

// describe names a value by what makes providers lose it.
func describe(value jsontree.Value) string {
	switch {
	case isZero(value):
		return report.Short(value)
	case len(value.Members) > 0 && !slices.ContainsFunc(value.Members, func(m jsontree.Member) bool { return m.Value.Text != "" }):
		return "the entry with an empty value"
	}
	return "the value"
}

// narrow cuts a map down to the entries that differ.
func (s *Sign) narrow(d difference) {
	if d.before.Kind != jsontree.Object && d.after.Kind != jsontree.Object {
		return
	}
	s.AreEntries = true
	for _, value := range []*jsontree.Value{&s.Configured, &s.Sent, &s.Stored} {
		*value = entriesOf(*value, func(key string) bool {
			was, is := d.before.Get(key), d.after.Get(key)
			return !was.Equal(is) || !was.Exists() && s.Configured.Get(key).Exists()
		})
	}
}

// entriesOf returns a map with only some of its entries, or nothing if none is left.
func entriesOf(value jsontree.Value, keeps func(key string) bool) jsontree.Value {
	if value.Members = slices.DeleteFunc(slices.Clone(value.Members), func(m jsontree.Member) bool { return !keeps(m.Key) }); len(value.Members) == 0 {
		return jsontree.Value{}
	}
	return value
}

// sent returns what the newest request that has a field gave it.
func (r *resource) sent(field jsontree.Path, inThisStep bool) jsontree.Value {
	writes := r.writes
	if inThisStep {
		writes = writes[:r.recent]
	}
	for _, x := range writes {
		request, _ := jsontree.Parse(x.Sent)
		if value := sentIn(request, field, isCreate(x)); value.Exists() {
			return value
		}
	}
	return jsontree.Value{}
}

// ruleBehind returns the rule that last made a field differ from what was sent.
func (r *resource) ruleBehind(field jsontree.Path, stored jsontree.Value) string {
	if field == nil {
		return ""
	}
	places := []jsontree.Path{field}
	if field[0].Key == "nodeConfig" { // a cluster's is its first pool's
		places = append(places, slices.Concat(jsontree.ParsePath("nodePools[0].config"), field[1:]), slices.Concat(jsontree.ParsePath("config"), field[1:]))
	}
	for _, x := range r.writes {
		for _, place := range places {
			if f := closestFinding(x.Findings, place, stored); f != nil {
				return f.Rule
			}
		}
	}
	return ""
}

func closestFinding(findings []server.Finding, field jsontree.Path, stored jsontree.Value) (closest *server.Finding) {
	depth := 0
	for i, f := range findings {
		at := jsontree.ParsePath(f.Field)
		was, _ := jsontree.Parse(f.Sent)
		is, _ := jsontree.Parse(f.Stored)
		bears := at.Within(field)
		if len(at) <= len(field) && field.Within(at) {
			was, is = was.Follow(field[len(at):]), is.Follow(field[len(at):])
			bears = !was.Equal(is) && (len(stored.Members) == 0 || slices.ContainsFunc(stored.Members, func(m jsontree.Member) bool {
				return !is.Get(m.Key).Equal(was.Get(m.Key))
			}))
		}
		if bears && min(len(at), len(field)) > depth {
			closest, depth = &findings[i], min(len(at), len(field))
		}
	}
	return closest
}

// agrees reports whether a stored value may be a configured one, in Google's spelling.
func agrees(configured, stored jsontree.Value) bool {
	want, have := strings.ToLower(configured.Text), strings.ToLower(stored.Text)
	switch {
	case configured.Kind == jsontree.Null:
		return true
	case isZero(configured) || isZero(stored):
		return isZero(configured) == isZero(stored)
	case configured.Kind == jsontree.Object:
		return !slices.ContainsFunc(configured.Members, func(m jsontree.Member) bool {
			return !stored.Get(m.Key).Exists() || !agrees(m.Value, stored.Get(m.Key))
		})
	case configured.Kind == jsontree.Array:
		return !slices.ContainsFunc(configured.Items, func(item jsontree.Value) bool {
			return !slices.ContainsFunc(stored.Items, func(other jsontree.Value) bool { return item.Kind == jsontree.Object || agrees(item, other) })
		})
	}
	return want == have || want+"s" == have || report.IsRespelling(configured.Text, stored.Text) || report.IsRespelling(stored.Text, configured.Text)
}
