package paste

import (
	"slices"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// awaiting is a request whose body may stand elsewhere in the text.
type awaiting struct {
	request *Request
	lack    string
	isSure  bool // it is a request, and not prose that names a method and a URL
}

// maxAwaiting bounds the search of settleAwaiting.
const maxAwaiting = 100

// awaitBody keeps a request's place until its body turns up. If none does, lack says what is missing.
func (c *collection) awaitBody(r *Request, lack string, isSure bool) {
	switch {
	case !isOurs(r):
	case len(c.awaiting) < maxAwaiting:
		c.expectAnswer(r)
		c.awaiting, c.lastAwaiting = append(c.awaiting, awaiting{r, lack, isSure}), r
		c.keep(entry{request: r}, document{})
	case isSure:
		c.lastAwaiting = nil
		c.problem(r.Line, "%s", lack)
	}
}

// awaitedBody gives a value to the request that came last without its body, if it fits.
func (c *collection) awaitedBody(doc document) bool {
	r := c.lastAwaiting
	if r == nil || doc.damage != nil || !couldBeBody(r, doc.value) {
		return false
	}
	if c.admitBody(doc) {
		c.giveBody(r, doc)
		c.awaiting, c.lastAwaiting = c.awaiting[:len(c.awaiting)-1], nil
	}
	return true
}

func couldBeBody(r *Request, value jsontree.Value) bool {
	return !isDescribed(value) && score(r.Route.BodyType(), value) > 0
}

func (c *collection) giveBody(r *Request, body document) {
	c.setBody(r, body)
	c.assume(body.line, "this is the body of the request on line %d", r.Line)
}

// settleAwaiting gives each request that still lacks its body the last bare one that fits, or gives it up.
func (c *collection) settleAwaiting() {
	for _, a := range c.awaiting {
		r := a.request
		for i := len(c.entries) - 1; i >= 0 && !r.Body.Exists(); i-- {
			if e := c.entries[i]; e.isLoose() && couldBeBody(r, e.bare.value) {
				c.giveBody(r, e.bare.document)
				c.entries = slices.Delete(c.entries, i, i+1)
			}
		}
		if r.Body.Exists() {
			continue
		}
		if c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.request == r }); a.isSure {
			c.problem(r.Line, "%s", a.lack)
		}
	}
}
