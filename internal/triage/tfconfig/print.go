package tfconfig

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Print returns the body of n as HCL.
func (n *Node) Print() string {
	text, _ := n.layOut()
	return string(hclwrite.Format([]byte(text)))
}

// PathAt returns the nodes that lead to a line of what Print returns, outermost first.
func (n *Node) PathAt(line int) []*Node {
	if _, owners := n.layOut(); line > 0 && line <= len(owners) {
		return owners[line-1]
	}
	return nil
}

func (n *Node) layOut() (text string, owners [][]*Node) {
	var out strings.Builder
	write := func(path []*Node, lines string) {
		out.WriteString(lines + "\n")
		for range strings.Count(lines, "\n") + 1 {
			owners = append(owners, path)
		}
	}
	var body func(path, nodes []*Node)
	body = func(outer, nodes []*Node) {
		for i, node := range nodes {
			path, header := append(slices.Clip(outer), node), node.Name
			for _, label := range node.Labels {
				header += " " + Quote(label)
			}
			if i > 0 && outer == nil && node.IsBlock() {
				write(nil, "")
			}
			switch {
			case !node.IsBlock():
				write(path, header+" = "+node.Expr)
			case len(node.Body) == 0:
				write(path, header+" {}")
			default:
				write(path, header+" {")
				body(path, node.Body)
				write(path, "}")
			}
		}
	}
	body(nil, n.Body)
	return out.String(), owners
}
