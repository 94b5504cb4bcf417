package paste

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// shellWords turns parsed words into text. What only running could tell stays as it is written.
type shellWords struct {
	source    string
	variables *variables
}

func (w shellWords) texts(words []*syntax.Word) []string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = w.text(word)
	}
	return texts
}

func (w shellWords) text(word *syntax.Word) string { return w.parts(word.Parts, "") }

// parts joins a word's parts. A backslash escapes the given characters, or any if none are given.
func (w shellWords) parts(parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescaped(part.Value, escapable))
		case *syntax.SglQuoted:
			if p := (literal{rest: "'" + part.Value + "'"}); part.Dollar {
				text.WriteString(p.quoted())
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(w.parts(part.Parts, "\"\\$`"))
		case *syntax.ParamExp:
			text.WriteString(w.variables.interpolate(w.written(part)))
		case *syntax.CmdSubst:
			text.WriteString(w.substitution(part))
		default:
			text.WriteString(w.written(part))
		}
	}
	return text.String()
}

// substitution knows what cat prints: its here-document, or a file, which it names as curl does.
func (w shellWords) substitution(part *syntax.CmdSubst) string {
	if len(part.Stmts) == 1 {
		if call, _ := part.Stmts[0].Cmd.(*syntax.CallExpr); call != nil && len(call.Args) > 0 && call.Args[0].Lit() == "cat" {
			if len(call.Args) > 1 {
				return "@" + w.text(call.Args[1])
			}
			heredoc, _ := w.redirections(part.Stmts[0])
			return heredoc
		}
	}
	return w.written(part)
}

func (w shellWords) redirections(statement *syntax.Stmt) (input, outputFile string) {
	for _, r := range statement.Redirs {
		switch {
		case r.Hdoc != nil:
			input = w.parts(r.Hdoc.Parts, "$`")
		case r.Op == syntax.WordHdoc:
			input = w.text(r.Word)
		case r.Op == syntax.RdrOut:
			outputFile = w.text(r.Word)
		}
	}
	return input, outputFile
}

func (w shellWords) written(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(w.source))
	return w.source[min(int(node.Pos().Offset()), end):end]
}

func unescaped(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}
