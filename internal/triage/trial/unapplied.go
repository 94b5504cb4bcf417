package trial

import (
	"maps"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/tfconfig"
	"github.com/emulator/emulator/internal/triage/verdict"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// onlyHints are attributes that do not promise what the resource will hold.
var onlyHints = []string{"min_master_version", "initial_node_count", "version", "node_version", "project", "location", "region", "name"}

// unapplied finds what is configured, is not stored, and is not planned either.
func (t *Trial) unapplied(resources map[string]*resource, planned []Sign) (signs []Sign) {
	for _, address := range slices.Sorted(maps.Keys(resources)) {
		r := resources[address]
		if !r.stored.Exists() || !r.Value.Exists() {
			continue
		}
		judge := func(path jsontree.Path, _ jsontree.Value) {
			isSaid := func(s Sign) bool {
				return s.Resource == address && (tfconfig.IsUnder(keysOf(path), s.Path) || s.Symptom == verdict.Replacement && r.earlier != nil)
			}
			if slices.ContainsFunc(planned, isSaid) || slices.ContainsFunc(signs, isSaid) || !r.isMissing(path) {
				return
			}
			s := r.explain(path, difference{before: r.stored.Follow(fieldOf(r.message(), path)), after: r.Value.Follow(path)})
			if s.Symptom == "" {
				s.Symptom, s.Summary = verdict.SilentNoOp, t.applyName()+" succeeds and the plan is empty, yet "+address+" is not as configured"
			}
			s.IsUnplanned = true
			signs = append(signs, s)
		}
		if eachAttribute(nil, r.Value, judge); r.earlier != nil {
			eachAttribute(nil, r.earlier.Value, judge)
		}
	}
	return signs
}

// isMissing reports whether an attribute has surely not reached the stored resource. In doubt it has.
func (r *resource) isMissing(path jsontree.Path) bool {
	field, keys := fieldOf(r.message(), path), keysOf(path)
	isIgnored := slices.ContainsFunc(r.Ignored, func(ignored jsontree.Path) bool { return overlap(path, ignored) })
	isRemovedPool := r.Value.Get("remove_default_node_pool").Text == "true" && keys[0] == "node_config"
	isAmongSeveral := slices.ContainsFunc(field, func(step jsontree.Step) bool { return step.IsItem }) // the order may be another
	if field == nil || isIgnored || isRemovedPool || isUnknown(r.Value, path) || slices.Contains(onlyHints, keys[len(keys)-1]) {
		return false
	}
	configured, stored, inState := r.Value.Follow(path), r.stored.Follow(field), r.state.Follow(path)
	if r.earlier != nil && r.earlier.stored.Exists() && !isUnknown(r.earlier.Value, path) && !isAmongSeveral {
		if was := r.earlier.Value.Follow(path); !was.Equal(configured) {
			isAsBefore := stored.Equal(r.earlier.stored.Follow(field)) && (!was.Exists() || agrees(was, stored))
			if !configured.Exists() {
				return isAsBefore && !isZero(was) && r.recent == 0
			}
			return isAsBefore && !isWhole(configured, was, stored) && (r.recent == 0 || !agrees(configured, inState))
		}
	}
	switch {
	case !configured.Exists() || agrees(configured, stored):
		return false
	case configured.Kind == jsontree.String && len(configured.Text) > 5 && isZero(stored) && !r.sent(field, false).Exists():
		return !r.mentions(configured.Text)
	case isAmongSeveral:
		return false
	case agrees(configured, inState): // the provider may only echo it
		return configured.Kind < jsontree.String && isZero(stored) && !r.mentions(field[len(field)-1].Key)
	}
	return isZero(stored) || configured.Kind == jsontree.Bool && stored.Kind == jsontree.Bool
}

// isWhole reports whether a changed value is stored, with none of what the change took out of it.
func isWhole(configured, was, stored jsontree.Value) bool {
	return agrees(configured, stored) && !slices.ContainsFunc(was.Members, func(m jsontree.Member) bool {
		return !configured.Get(m.Key).Exists() && stored.Get(m.Key).Exists()
	}) && !slices.ContainsFunc(was.Items, func(item jsontree.Value) bool {
		return !agrees(jsontree.List(item), configured) && agrees(jsontree.List(item), stored)
	})
}

// mentions reports whether a text is anywhere in the resource or its requests, perhaps in a field that we do not link to its attribute.
func (r *resource) mentions(text string) bool {
	all := r.stored.String()
	for _, x := range r.writes {
		all += string(x.Sent)
	}
	text = strings.ToLower(text[strings.LastIndexByte(text, '/')+1:])
	return strings.Contains(strings.ToLower(all), text)
}
