package paste

import (
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// maxInterruption is how many foreign lines may stand in one block.
const maxInterruption = 20000

// cursor reads the lines of one block, passing over those that others logged in between.
type cursor struct {
	window       *window
	index        int
	size         int  // of the lines read, in bytes
	skipped      int  // foreign lines
	fromProvider bool // the block's lines have the provider's prefix, so any other is foreign
	chunked      bool // lines that hold a chunk's size may cut the body anywhere
}

var (
	elision   = lazy.Regexp(`(?i)^\s*(?:#|//)?\s*[\[(<]?\s*(?:\.{3}|…|snip|truncated|omitted)`)
	chunkSize = lazy.Regexp(`^[0-9a-fA-F]{1,8}$`)
)

func (s *scanner) cursorAt(index int) *cursor { return &cursor{window: s.window, index: index} }

// isFull reports whether the block has passed the limit of a body, so that no more of it is read.
func (c *cursor) isFull() bool { return c.size > maxBody }

// peek returns the block's next line and its place in the window.
func (c *cursor) peek() (next line, index int, more bool) {
	for index = c.index + 1; !c.isFull(); index++ {
		if index = c.window.pastChatter(index); c.skipped+index-c.index >= maxInterruption {
			break
		}
		if next, more = c.window.at(index); !more || next.fence {
			break
		}
		if !c.fromProvider || next.fromProvider || elision().MatchString(head(next.text)) {
			return next, index, true
		}
	}
	return line{}, c.index, false
}

func (c *cursor) next() (line, bool) {
	next, index, more := c.peek()
	if more {
		c.skipped, c.index, c.size = c.skipped+index-c.index-1, index, c.size+len(next.text)+1
	}
	return next, more
}

// nextText returns the next line of a body, made whole if chunks cut it.
func (c *cursor) nextText() (string, bool) {
	l, more := c.next()
	if !c.chunked {
		return l.text, more
	}
	pieces := []string{l.text}
	for more {
		size, _, _ := c.peek()
		if text := strings.TrimRight(size.text, " \t"); text == "0" || !chunkSize().MatchString(text) {
			break
		}
		c.next()
		rest, _ := c.next()
		pieces = append(pieces, rest.text)
	}
	return strings.Join(pieces, ""), more
}

// number returns the number of the line that the cursor is on.
func (c *cursor) number() int {
	l, _ := c.window.at(c.index)
	return l.number
}
