package rest

import (
	"strings"

	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// selection is a parsed `fields` parameter, such as a,b/c,d(e,f). A nil one
// selects everything.
type selection map[string]selection

func parseSelection(text string) (selection, error) {
	p := selectionParser{rest: strings.ReplaceAll(text, " ", "")}
	chosen := selection{}
	if !p.list(chosen, 0) || p.rest != "" {
		return nil, apierror.Invalidf("Invalid field selection %s", text).WithReason("invalidParameter")
	}
	return chosen, nil
}

type selectionParser struct{ rest string }

func (p *selectionParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *selectionParser) list(into selection, depth int) bool {
	for p.item(into, depth) {
		if !p.take(",") {
			return true
		}
	}
	return false
}

func (p *selectionParser) item(into selection, depth int) bool {
	end := strings.IndexAny(p.rest, ",/.()")
	if end < 0 {
		end = len(p.rest)
	}
	if end == 0 || depth > jsontree.MaxDepth {
		return false
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	inner, seen := into[name]
	if inner == nil {
		if inner = (selection{}); !seen {
			into[name] = inner
		}
	}
	switch {
	case p.take("/") || p.take("."):
		return p.item(inner, depth+1)
	case p.take("("):
		return p.list(inner, depth+1) && p.take(")")
	default:
		into[name] = nil
		return true
	}
}

func (s selection) apply(value jsontree.Value) jsontree.Value {
	if s == nil || value.Kind < jsontree.Array {
		return value
	}
	kept := jsontree.Value{Kind: value.Kind}
	for _, item := range value.Items {
		kept.Items = append(kept.Items, s.apply(item))
	}
	for _, m := range value.Members {
		if inner, chosen := s.member(m.Key); chosen {
			kept.Members = append(kept.Members, jsontree.Member{Key: m.Key, Value: inner.apply(m.Value)})
		}
	}
	return kept
}

// member returns what is selected inside a member, if that is selected at all.
func (s selection) member(key string) (inner selection, chosen bool) {
	if inner, chosen = s[key]; !chosen {
		inner, chosen = s["*"]
	}
	return inner, chosen || s == nil
}

// applyToText is apply for compact JSON.
func (s selection) applyToText(compact []byte) []byte {
	if s == nil {
		return compact
	}
	return s.apply(jsontree.MustParse(string(compact))).Append(nil)
}
