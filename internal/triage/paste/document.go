package paste

import (
	"fmt"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// document is a parsed value, before it has a type.
type document struct {
	value          jsontree.Value
	line, lastLine int
	damage         *damage
	untyped        bool // the notation follows the proto, or has no types
	unmasked       bool
}

func (d document) exists() bool { return d.value.Exists() || d.damage != nil }

// part returns a value inside the document. Only the last part of a damaged value can be damaged itself.
func (d document) part(value jsontree.Value, isLast bool) document {
	if d.value = value; d.damage != nil {
		if inner := *d.damage; isLast && inner.open > 1 {
			inner.open--
			d.damage = &inner
		} else {
			d.damage = nil
		}
	}
	return d
}

// damage says where reading stopped. What was read before is kept, so that it can be recognised.
type damage struct {
	problem string
	cut     bool // text is missing, rather than wrong
	open    int  // how many of the last values are unfinished
}

const (
	unclosed = "it ends before its brackets close"
	elided   = "dots stand for a part that was left out"
)

var (
	tooLarge = fmt.Sprintf("it is larger than the limit of %d MiB", maxBody>>20)
	tooDeep  = fmt.Sprintf("it is nested deeper than the limit of %d", jsontree.MaxDepth)
)
