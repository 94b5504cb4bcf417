package finding

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// spot is one place in a resource, as sent and as stored.
type spot struct {
	path         jsontree.Path
	field        *schema.Field // nil at the root
	sent, stored jsontree.Value
}

func (s spot) down(step jsontree.Step, field *schema.Field) spot {
	one := jsontree.Path{step}
	return spot{s.path.Then(step), field, s.sent.Follow(one), s.stored.Follow(one)}
}

func (t *trace) compare(sent jsontree.Value) []Finding {
	findings := t.members(spot{sent: t.clientFields(t.typ, sent), stored: t.clientFields(t.typ, t.whole)}, t.typ)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	})
	return findings
}

func (t *trace) members(s spot, typ *schema.Message) (findings []Finding) {
	for _, f := range typ.Fields {
		if s.sent.Get(f.Name).Exists() || s.stored.Get(f.Name).Exists() {
			findings = append(findings, t.at(s.down(jsontree.Step{Key: f.Name}, f))...)
		}
	}
	return findings
}

func (t *trace) at(s spot) []Finding {
	switch {
	case s.sent.Equal(s.stored), !s.stored.Exists() && isZero(s.field, s.sent):
		return nil
	case !s.sent.Exists() && s.stored.Equal(t.before.Follow(s.path)):
		return nil // an update leaves the rest of the resource as it was
	case s.sent.Kind == jsontree.Object && len(s.sent.Members) == 0 && t.before.Exists() && s.stored.Equal(t.before.Follow(s.path)):
		return nil // and so does a block that it sends empty
	case !s.stored.Exists():
		return t.one(s)
	case s.stored.Kind == jsontree.Object && s.field.Map && !s.path[len(s.path)-1].Quoted: // the map, not a message in it
		return t.entries(s)
	case s.stored.Kind == jsontree.Object:
		return t.folded(s, t.members(s, s.field.Message()))
	case len(s.stored.Items) > 0 && s.stored.Items[0].Kind == jsontree.Object && sameLength(s):
		var findings []Finding
		for i := range s.stored.Items {
			findings = append(findings, t.at(s.down(jsontree.Step{Index: i, IsItem: true}, s.field))...)
		}
		return t.folded(s, findings)
	default:
		return t.one(s)
	}
}

func sameLength(s spot) bool { return !s.sent.Exists() || len(s.sent.Items) == len(s.stored.Items) }

// folded reports a block that was left out, or sent empty, once and not field by field.
func (t *trace) folded(s spot, inner []Finding) []Finding {
	if len(s.sent.Members) > 0 || len(s.sent.Items) > 0 {
		return inner
	}
	if len(inner) == 0 {
		if len(s.stored.Members) > 0 || (len(s.stored.Items) > 0 && t.before.Follow(s.path).Exists()) {
			return nil
		}
		return t.one(s) // a block that is new and empty, or was emptied
	}
	whole := t.finding(s, inner[0].Rule)
	others := slices.DeleteFunc(slices.Clone(inner), func(f Finding) bool { return f.Rule == whole.Rule })
	if len(others) > 0 && !s.sent.Exists() {
		return inner
	}
	return append([]Finding{whole}, others...)
}

// entries reports each entry of a map that was sent and differs, and together the keys that one rule added.
func (t *trace) entries(s spot) (findings []Finding) {
	sent, stored, before := index(s.sent), index(s.stored), index(t.before.Follow(s.path))
	historyOf := t.history.at(s.path).byKey()
	for _, m := range s.sent.Members {
		entry := spot{s.path.Then(jsontree.Step{Key: m.Key, Quoted: true}), s.field, sent[m.Key], stored[m.Key]}
		switch {
		case entry.sent.Equal(entry.stored):
		case entry.stored.Kind == jsontree.Object:
			findings = append(findings, t.at(entry)...)
		default:
			findings = append(findings, t.finding(entry, t.ruleID(historyOf(m.Key).culprit(entry.sent), entry)))
		}
	}
	var culprits []*rule.Info
	added := map[*rule.Info][]jsontree.Member{}
	for _, m := range s.stored.Members {
		if sent[m.Key].Exists() || m.Value.Equal(before[m.Key]) {
			continue
		}
		culprit := historyOf(m.Key).culprit(jsontree.Value{})
		if added[culprit] == nil {
			culprits = append(culprits, culprit)
		}
		added[culprit] = append(added[culprit], m)
	}
	for _, culprit := range culprits {
		part := s
		if !s.sent.Exists() || (culprit != nil && culprit.Expected) {
			part.sent, part.stored = jsontree.Value{}, jsontree.Record(added[culprit]...)
		}
		findings = append(findings, t.finding(part, t.ruleID(culprit, part)))
	}
	return findings
}

func (t *trace) one(s spot) []Finding {
	return []Finding{t.finding(s, t.ruleID(t.history.at(s.path).culprit(s.sent), s))}
}

func (t *trace) ruleID(culprit *rule.Info, s spot) string {
	isTime := s.field.Message() != nil && s.field.Message().Name == "google.protobuf.Timestamp"
	switch {
	case s.sent.Exists() && !t.reaches(s.path):
		return t.Unapplied
	case isTime && s.sent.Exists() && s.stored.Exists() && (culprit == nil || t.before.Exists()):
		return UTCTimesRule
	case culprit != nil:
		return culprit.ID
	case t.tooLarge:
		return TooLargeRule
	default:
		return t.Unapplied
	}
}

func (t *trace) finding(s spot, ruleID string) Finding {
	f := Finding{Kind: Changed, Field: s.path.String(), Sent: raw(s.sent), Stored: raw(s.stored), Rule: ruleID}
	switch {
	case !s.sent.Exists():
		f.Kind = Defaulted
	case !t.reaches(s.path):
		f.Kind = Ignored
	case !s.stored.Exists():
		f.Kind = Dropped
	}
	return f
}

// reaches reports whether the write's mask covers a path or something inside it.
func (t *trace) reaches(path jsontree.Path) bool {
	return t.Mask == nil || slices.ContainsFunc(t.mask, func(masked jsontree.Path) bool {
		return path.Within(masked) || masked.Within(path)
	})
}

// isZero reports whether a value says no more than leaving the field out would.
func isZero(f *schema.Field, value jsontree.Value) bool {
	switch {
	case value.Kind == jsontree.Array || f.Map:
		return len(value.Items) == 0 && len(value.Members) == 0
	case value.Kind == jsontree.Object:
		return !slices.ContainsFunc(value.Members, func(m jsontree.Member) bool {
			return !isZero(f.Message().Field(m.Key), m.Value)
		})
	case f.Enum != nil:
		zero, _ := f.Enum.Numbered(0)
		return value.Text == zero.Name
	case f.Kind == protoreflect.StringKind:
		return value.Text == ""
	default:
		return slices.Contains([]string{"", "0", "false", "0s"}, value.Text)
	}
}
