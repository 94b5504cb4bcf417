package paste

import (
	"io"
	"time"
)

// Line is one line of a paste, without the quote marks, colours and log prefixes around it.
type Line struct {
	Number int
	Text   string
	Time   time.Time // of its log prefix; zero without one
	Fence  bool      // it opens or closes a block of Markdown
	Logged bool      // a program logged it
}

// EachLine calls take with each line of a text, for readers that look for something other than requests.
func EachLine(r io.Reader, take func(Line) error) error {
	w := newWindow(r)
	for l, more := w.at(0); more; l, more = w.at(0) {
		if err := take(Line{l.number, l.text, parseTime(l.stamp), l.fence, l.fromProvider || l.chatter}); err != nil {
			return err
		}
		w.drop(1)
	}
	return w.err
}
