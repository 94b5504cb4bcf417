package finding

import (
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// history is a value where the rules started, and then after each rule that changed it.
type history []step

type step struct {
	rule  *rule.Info // nil in the first
	value jsontree.Value
}

// of returns the history of a part, which pick takes from the i-th value.
func (h history) of(pick func(i int) jsontree.Value) (part history) {
	for i, s := range h {
		if value := pick(i); i == 0 || !value.Equal(part[len(part)-1].value) {
			part = append(part, step{s.rule, value})
		}
	}
	return part
}

func (h history) at(path jsontree.Path) history {
	return h.of(func(i int) jsontree.Value { return h[i].value.Follow(path) })
}

// byKey returns the history of each entry of a map, without a search for each.
func (h history) byKey() func(key string) history {
	maps := make([]map[string]jsontree.Value, len(h))
	for i, s := range h {
		maps[i] = index(s.value)
	}
	return func(key string) history {
		return h.of(func(i int) jsontree.Value { return maps[i][key] })
	}
}

func index(object jsontree.Value) map[string]jsontree.Value {
	values := make(map[string]jsontree.Value, len(object.Members))
	for _, m := range object.Members {
		values[m.Key] = m.Value
	}
	return values
}

// culprit returns the first rule that changed the value after it last held what was sent; nil if none did.
func (h history) culprit(sent jsontree.Value) (first *rule.Info) {
	for _, s := range h {
		switch {
		case s.value.Equal(sent):
			first = nil
		case first == nil:
			first = s.rule
		}
	}
	return first
}
