// Package pulumi reads a program for Pulumi's gcp provider, without running it, as the Terraform resources
// beneath. The names stay as Pulumi spells them, for the provider's schema to settle.
package pulumi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/triage/tfconfig"
)

// Found is a resource, with the first and the last line that it takes, counted from 0.
type Found struct {
	Resource    *tfconfig.Node
	First, Last int
}

var constructor = lazy.Regexp(`\b(?:container|dataproc)\.[A-Z]\w+\s*\(|\bgcp:(?:container|dataproc)[:/]`)

// Read finds the resources of the TypeScript, Python and YAML programs in a text.
func Read(lines []string) []Found {
	source := strings.Join(lines, "\n")
	if !constructor().MatchString(source) {
		return nil
	}
	found := slices.Concat(readCode(lines), readYAML(lines))
	slices.SortFunc(found, func(a, b Found) int { return a.First - b.First })
	return found
}

var statementStart = lazy.Regexp(`^\s*(?:(?:export |const |let |var |return )*(?:(?:this\.|self\.)?\w+(?:\s*:\s*[\w.\[\]<>]+)?\s*=\s*\S)|` +
	`(?:return )?(?:new )?(?:\w+\.)+[A-Z]\w+\s*\()`)

// A statement's end is not known until it is read, so maxLines bounds one, and maxRead the bytes that are looked at in all.
const (
	maxLines = 600
	maxRead  = 1 << 20
)

// readCode reads each statement on its own, so that an apostrophe in the prose between two does no harm.
func readCode(lines []string) (found []Found) {
	names := scope{}
	for i, read := 0, 0; i < len(lines) && read < maxRead; i++ {
		if !statementStart().MatchString(lines[i]) {
			continue
		}
		own := lines[i:min(len(lines), i+maxLines)]
		if end := slices.IndexFunc(own, func(line string) bool { return line == tfconfig.Fence || strings.HasPrefix(line, "##") }); end >= 0 {
			own = own[:end]
		}
		source := strings.Join(own, "\n")
		source = source[:min(len(source), maxValue)]
		read += len(source)
		p := &parser{tokens: tokenize(source), names: names}
		if len(p.tokens) == 0 {
			continue
		}
		resource := p.statement()
		last := i + p.tokens[min(p.at, len(p.tokens))-1].line
		if resource != nil {
			found = append(found, Found{resource, i, last})
			i = last
		}
	}
	return found
}

// statement reads an assignment or a constructor's call, and returns the resource that it makes, if any.
func (p *parser) statement() *tfconfig.Node {
	for slices.ContainsFunc([]string{"export", "const", "let", "var", "return"}, p.peek(0).is) {
		p.at++
	}
	variable := ""
	if equals := slices.IndexFunc(p.tokens, func(t token) bool { return t.is("=") || t.is("(") }); equals > p.at && p.tokens[equals].is("=") {
		if parts := p.dottedName(); len(parts) > 0 {
			variable = parts[len(parts)-1]
		}
		p.at = equals + 1
	}
	start := p.at
	p.take("new")
	if parts := p.dottedName(); len(parts) > 1 && p.take("(") {
		if kind := terraformType(parts[len(parts)-2], parts[len(parts)-1]); kind != "" {
			arguments := p.members(")")
			logical := variable
			if len(arguments) > 0 && (arguments[0].Name == "" || arguments[0].Name == "resource_name") {
				written, _ := tfconfig.Unquote(arguments[0].Expr)
				logical = cmp.Or(written, variable)
			}
			resource := newResource(kind, logical, keywords(arguments))
			p.names[variable] = resource.Key()
			return resource
		}
	}
	p.at = start
	if value := p.expression(); value != tfconfig.NotShown {
		p.names[variable] = value
	} else {
		delete(p.names, variable)
	}
	p.at = max(p.at, 1)
	return nil
}

// terraformType names the resource beneath a class; "" for a class that is none of pulumi-gcp's that a cluster may name.
func terraformType(module, class string) string {
	if class == "" || class[0] < 'A' || class[0] > 'Z' || strings.HasSuffix(class, "Args") {
		return ""
	}
	name := identifier(strings.ReplaceAll(class, "IAM", "Iam"))
	switch module = strings.ToLower(module); module {
	case "container", "dataproc", "compute", "storage", "kms", "pubsub", "bigquery":
		return "google_" + module + "_" + name
	case "serviceaccount":
		return "google_service_" + name
	}
	return ""
}

func newResource(kind, logical string, properties []*tfconfig.Node) *tfconfig.Node {
	resource := tfconfig.Resource(kind, identifier(logical))
	for _, property := range properties {
		if property.Name != "opts" && property.Name != "resource_name" && property.Expr != "null" {
			resource.Set(property)
		}
	}
	return resource
}
