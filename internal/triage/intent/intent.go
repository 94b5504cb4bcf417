// Package intent works out what a configuration asks of each resource. Neither the plan nor the state
// can say: a provider may keep an attribute out of both. What cannot be worked out is null.
package intent

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Resource is what one instance is configured with, laid out as the state is: a block is a list of objects.
type Resource struct {
	Value   jsontree.Value
	Ignored []jsontree.Path // by ignore_changes; an empty path stands for all
}

// Read returns the resources of a workspace by their addresses. Variables that are not given take their defaults.
// Loops and functions could take any time, so they are worked out only once Terraform has planned with them.
func Read(dir string, variables map[string]json.RawMessage, state []terraform.Instance, isPlanned bool) map[string]Resource {
	r := &reader{isPlanned: isPlanned, state: state, dirs: moduleDirs(dir), resources: map[string]Resource{}}
	inputs := map[string]cty.Value{}
	for name, value := range variables {
		inputs[name] = fromJSON(value)
	}
	r.module("", "", inputs)
	return r.resources
}

type reader struct {
	isPlanned bool
	state     []terraform.Instance
	dirs      map[string]string // by a module's key
	resources map[string]Resource
}

func moduleDirs(root string) map[string]string {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	text, _ := os.ReadFile(filepath.Join(root, ".terraform", "modules", "modules.json")) // there is none without modules
	_ = json.Unmarshal(text, &manifest)
	dirs := map[string]string{"": root}
	for _, m := range manifest.Modules {
		if dirs[m.Key] = m.Dir; !filepath.IsAbs(m.Dir) {
			dirs[m.Key] = filepath.Join(root, m.Dir)
		}
	}
	return dirs
}

// blocksIn reads a module. It gives none where other files may override what it could read.
func blocksIn(dir string) (blocks hclsyntax.Blocks) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasSuffix(name, ".tf") && !strings.HasSuffix(name, ".tofu") || name[0] == '.' {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(dir, name))
		file, _ := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
		for _, block := range file.Body.(*hclsyntax.Body).Blocks {
			if strings.Contains(name, "override.") && block.Type != "terraform" {
				return nil
			}
			blocks = append(blocks, block)
		}
	}
	return blocks
}

func (r *reader) module(key, address string, inputs map[string]cty.Value) {
	dir, installed := r.dirs[key]
	if !installed {
		return
	}
	blocks := blocksIn(dir)
	outer := r.newScope(blocks, inputs, strings.TrimSuffix(address, "."))
	for _, block := range blocks {
		if (block.Type != "module" || len(block.Labels) != 1) && (block.Type != "resource" || len(block.Labels) != 2) {
			continue
		}
		for index, s := range outer.instances(block.Body) {
			if block.Type == "resource" {
				r.resources[address+strings.Join(block.Labels, ".")+index] = Resource{s.body(block.Body), ignored(block.Body)}
				continue
			}
			arguments := map[string]cty.Value{}
			for name, attribute := range block.Body.Attributes {
				arguments[name] = s.evaluate(attribute.Expr)
			}
			r.module(strings.TrimPrefix(key+"."+block.Labels[0], "."), address+"module."+block.Labels[0]+index+".", arguments)
		}
	}
}

// instances returns a scope for each instance of a resource or a module, by its index as an address has it.
func (s *scope) instances(body *hclsyntax.Body) map[string]*scope {
	scopes := map[string]*scope{}
	switch count, each := body.Attributes["count"], body.Attributes["for_each"]; {
	case count != nil:
		n, _ := strconv.Atoi(toJSON(s.evaluate(count.Expr)).Text)
		if !s.isPlanned {
			n = min(n, 1)
		}
		for i := range n {
			scopes["["+strconv.Itoa(i)+"]"] = s.with("count", map[string]cty.Value{"index": cty.NumberIntVal(int64(i))})
		}
	case each != nil:
		entries, _ := s.entries(each.Expr)
		for _, entry := range entries {
			scopes["["+strconv.Quote(toJSON(entry["key"]).Text)+"]"] = s.with("each", entry)
		}
	default:
		scopes[""] = s
	}
	return scopes
}

func (s *scope) entries(expr hcl.Expression) (entries []map[string]cty.Value, known bool) {
	value := s.evaluate(expr)
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return nil, false
	}
	for key, item := range value.Elements() {
		entries = append(entries, map[string]cty.Value{"key": key, "value": item})
	}
	return entries, true
}

func (s *scope) with(name string, fields map[string]cty.Value) *scope {
	inner := *s
	inner.names = maps.Clone(s.names)
	inner.names[name] = cty.ObjectVal(fields)
	return &inner
}

func (s *scope) body(body *hclsyntax.Body) jsontree.Value {
	object := jsontree.Record()
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		object = object.With(name, toJSON(s.evaluate(body.Attributes[name].Expr)))
	}
	add := func(name string, item jsontree.Value) {
		if list := object.Get(name); list.Kind != jsontree.Null {
			object = object.With(name, jsontree.List(append(list.Items, item)...))
		}
	}
	for _, block := range body.Blocks {
		if block.Type != "dynamic" {
			add(block.Type, s.body(block.Body))
			continue
		}
		if len(block.Labels) != 1 || len(block.Body.Blocks) != 1 || block.Body.Attributes["for_each"] == nil {
			continue // Terraform says what is wrong with it
		}
		name, iterator := block.Labels[0], block.Labels[0]
		if named := block.Body.Attributes["iterator"]; named != nil {
			iterator = hcl.ExprAsKeyword(named.Expr)
		}
		entries, known := s.entries(block.Body.Attributes["for_each"].Expr)
		if !known || !s.isPlanned {
			entries = nil
			object = object.With(name, unknown)
		}
		for _, entry := range entries {
			add(name, s.with(iterator, entry).body(block.Body.Blocks[0].Body))
		}
	}
	return object.Without("count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection", "timeouts")
}

func ignored(body *hclsyntax.Body) (paths []jsontree.Path) {
	for _, block := range body.Blocks {
		attribute := block.Body.Attributes["ignore_changes"]
		if block.Type != "lifecycle" || attribute == nil {
			continue
		}
		items, diagnostics := hcl.ExprList(attribute.Expr)
		if diagnostics.HasErrors() {
			return []jsontree.Path{{}}
		}
		for _, item := range items {
			traversal, _ := hcl.RelTraversalForExpr(item)
			var path jsontree.Path
			for _, step := range traversal {
				if named, isName := step.(hcl.TraverseAttr); isName {
					path = path.Then(jsontree.Step{Key: named.Name})
				}
			}
			paths = append(paths, path)
		}
	}
	return paths
}
