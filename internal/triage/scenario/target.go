package scenario

import (
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/triage/issue"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// target is what an edit's words name: a variable, or an attribute, a block or a map's entry.
type target struct {
	variable   string
	path       []string // from the configuration's root
	entry      string
	shape      *tfconfig.Shape // nil for all but a resource's attribute or block
	isSingular bool            // "a label", of labels
}

func (t *target) name() string {
	if t.variable != "" || t.entry != "" {
		return t.variable + t.entry
	}
	return t.path[len(t.path)-1]
}

func (t *target) equal(other *target) bool {
	return t.name() == other.name() && slices.Equal(t.path, other.path)
}

func (b *builder) targets(config *tfconfig.Node) (targets []*target) {
	for _, name := range b.variables {
		targets = append(targets, &target{variable: name})
	}
	for path, node := range config.All() {
		kind := config.Get(path[0]).Type()
		if len(path) == 1 || !IsSubject(kind) && path[0] != "locals" && !strings.HasPrefix(path[0], "provider.") {
			continue
		}
		targets = append(targets, &target{path: path, shape: b.shapes[kind].Field(path[1:]...)})
		for _, entry := range tfconfig.AsBlock(node.Expr).Body {
			targets = append(targets, &target{path: path, entry: entry.Name})
		}
	}
	return targets
}

// notAnAttribute are words that tell of a change to something other than the configuration.
var notAnAttribute = []string{"provider", "module", "console", "gcloud", "manually", "state"}

// find returns what an edit is about; nil if its words name nothing in the configuration or its schema.
func (b *builder) find(config *tfconfig.Node, edit issue.Edit) *target {
	if slices.ContainsFunc(edit.Subject, func(word string) bool { return slices.Contains(notAnAttribute, strings.ToLower(word)) }) {
		return nil
	}
	targets, phrases := b.targets(config), phrasesOf(edit.Subject)
	// Of several with one name, the one that has the value that the edit speaks of comes first.
	holds := func(t *target, value string) bool { return value != "" && tfconfig.Same(b.valueAt(config, t), value) }
	others := slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return holds(t, edit.From) })
	holders := slices.DeleteFunc(targets, func(t *target) bool { return !holds(t, edit.From) })
	for _, matches := range []func(t *target, phrase []string) bool{isNamed, b.isAbsent(config, edit), isNearlyNamed} {
		for _, phrase := range phrases {
			for _, t := range slices.Concat(holders, others, []*target{{}}) {
				if matches(t, phrase) {
					t.isSingular = !strings.HasSuffix(phrase[len(phrase)-1], "s")
					return flagOf(t, edit)
				}
			}
		}
	}
	if len(holders) > 0 {
		return holders[0]
	}
	if i := slices.IndexFunc(others, func(t *target) bool { return edit.From != "" && holds(t, edit.To) }); i >= 0 {
		return others[i]
	}
	return nil
}

// flagOf leads from a block that is switched on or off to its flag.
func flagOf(t *target, edit issue.Edit) *target {
	if flag := t.shape.Field("enabled"); flag != nil && (edit.Verb == issue.Touch || opposite(edit.To) != "") {
		return &target{path: append(slices.Clone(t.path), "enabled"), shape: flag}
	}
	return t
}

// phrasesOf returns the names that some words may spell, as paths, the longest first.
func phrasesOf(words []string) (phrases [][]string) {
	words = words[max(0, len(words)-8):]
	for length := min(5, len(words)); length > 0; length-- {
		for i := range len(words) - length + 1 {
			phrase := strings.Join(words[i:i+length], "_")
			isVague := slices.Contains([]string{"cluster", "name", "version", "config", "configuration", "pool", "node_pool", "key", "value", "project"}, strings.ToLower(phrase))
			if !isVague || slices.Equal(words, []string{"name"}) || slices.Equal(words, []string{"version"}) || slices.Equal(words, []string{"the", "name"}) {
				phrases = append(phrases, strings.Split(strings.TrimPrefix(phrase, "var."), "."))
			}
		}
	}
	return phrases
}

func isSpelt(name, word string) bool {
	name, word = tfconfig.Squeezed(name), tfconfig.Squeezed(word)
	return slices.Contains([]string{word, word + "s", word + "config", "enable" + word, "resource" + word, "resource" + word + "s"}, name) || name+"s" == word
}

func isNamed(t *target, phrase []string) bool {
	if t.variable == "" && t.path == nil || !isSpelt(t.name(), phrase[len(phrase)-1]) {
		return false
	}
	return len(phrase) == 1 || t.variable != "" || strings.HasPrefix(phrase[0], "google_") || phrase[0] == "local" ||
		slices.ContainsFunc(t.path, func(outer string) bool { return isSpelt(outer, phrase[len(phrase)-2]) })
}

// isNearlyNamed lets autoscaling_policy name autoscaling_config, and component name optional_components.
func isNearlyNamed(t *target, phrase []string) bool {
	word := strings.ToLower(phrase[len(phrase)-1])
	if t.shape == nil || len(word) < 5 {
		return false
	}
	topic, _, isName := strings.Cut(word, "_")
	if t.shape.IsBlock() {
		return isName && len(topic) > 7 && strings.HasPrefix(t.name(), topic+"_")
	}
	return strings.HasSuffix(t.name(), "_"+word) || strings.HasSuffix(t.name(), "_"+word+"s")
}

// isAbsent fills in an empty target with an attribute that the schema has and the configuration lacks.
func (b *builder) isAbsent(config *tfconfig.Node, edit issue.Edit) func(*target, []string) bool {
	return func(t *target, phrase []string) bool {
		name := phrase[len(phrase)-1]
		if t.variable != "" || t.path != nil || edit.Verb == issue.Remove {
			return false
		}
		if strings.HasPrefix(name, "label") {
			name = "labels"
		} else if name == tfconfig.Squeezed(name) && len(phrase) == 1 && (len(edit.Subject) > 1 || edit.To == "") {
			return false // a plain word is too easily some attribute's name
		}
		tried := map[string]bool{} // the first resource of a type stands for all
		for _, resource := range config.Resources() {
			if tried[resource.Type()] {
				continue
			}
			tried[resource.Type()] = true
			shape, fragment := b.shapes[resource.Type()], tfconfig.Block("")
			if name == "labels" && shape.Field("resource_labels") != nil && len(phrase) == 1 {
				name = "resource_labels"
			}
			outer := slices.DeleteFunc(slices.Clone(phrase[:len(phrase)-1]), func(word string) bool { return strings.HasPrefix(word, "google_") })
			fragment.Reach(outer...).Set(tfconfig.Attribute(name, "null"))
			if s := bestSpot(fragment, shape, resource, b.mentions("")); IsSubject(resource.Type()) && s.known == len(outer)+1 {
				path := slices.Clone(s.path)
				for _, word := range append(outer, name) {
					path = append(path, shape.Field(path...).Spelling(word))
				}
				t.path, t.shape = append([]string{resource.Key()}, path...), shape.Field(path...)
				return true
			}
		}
		return false
	}
}

func (b *builder) valueAt(config *tfconfig.Node, t *target) string {
	node := config.Get(t.path...)
	if t.variable != "" {
		if node = config.Get("variable."+t.variable, "default"); node == nil {
			node = b.shared.Get("variable."+t.variable, "default")
		}
	}
	if node != nil && t.entry != "" {
		node = tfconfig.AsBlock(node.Expr).Get(t.entry)
	}
	if node == nil {
		return ""
	}
	return node.Expr
}

// siblings keep a block from being emptied. Providers refuse these empty, and taking one out whole is another change.
var siblings = map[string][2]string{
	"cluster_config": {"staging_bucket", `"example"`}, "gce_cluster_config": {"tags", `["example"]`},
	"node_config": {"disk_size_gb", "100"}, "worker_config": {"num_instances", "2"}, "master_config": {"num_instances", "1"},
}

// unset takes a target out of one step, and reports whether it was there.
func unset(config, otherStep *tfconfig.Node, t *target) bool {
	node := config.Get(t.path...)
	if node == nil {
		return false
	}
	if t.entry != "" {
		object := tfconfig.AsBlock(node.Expr)
		object.Remove(object.Get(t.entry))
		node.Expr = tfconfig.Object(object.Body)
		return true
	}
	for path := t.path; ; path = path[:len(path)-1] {
		outer := path[:len(path)-1]
		for config.Get(path...) != nil {
			config.Remove(config.Get(path...))
		}
		if len(outer) == 1 || len(config.Get(outer...).Content().Body) > 0 {
			return true
		}
		if sibling, has := siblings[outer[len(outer)-1]]; has && sibling[0] != t.name() {
			for _, step := range []*tfconfig.Node{config, otherStep} {
				step.Reach(outer...).Set(tfconfig.Attribute(sibling[0], sibling[1]).Mark(tfconfig.MadeUp))
			}
			return true
		}
	}
}

// setAt gives a target a value, and reports whether that was possible.
func (b *builder) setAt(config *tfconfig.Node, t *target, value string, origin tfconfig.Origin) bool {
	if t.variable != "" {
		b.assign(config, t.variable, value)
		return true
	}
	node := config.Get(t.path...)
	switch {
	case node == nil && t.entry != "", t.shape.IsBlock():
		return false
	case t.entry != "":
		object := tfconfig.AsBlock(node.Expr)
		object.Set(tfconfig.Attribute(t.entry, value))
		node.Expr = tfconfig.Object(object.Body)
	default:
		config.Reach(t.path[:len(t.path)-1]...).Set(&tfconfig.Node{Name: t.name(), Expr: value, Origin: origin})
	}
	return true
}
