package paste

import (
	"fmt"
	"hash/maphash"

	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/wire/schema"
)

// collection gathers what the finders find.
type collection struct {
	Paste
	router    *rest.Router
	variables variables
	hints     hints
	stamp     string // the latest time in a line's prefix

	entries      []entry
	neighbours   []*Request
	awaiting     []awaiting
	lastAwaiting *Request   // the last of those, until it has its body
	unanswered   []*Request // of any API
	problems     []Note
	failure      error

	seen, folded           int // requests, whether or not they could be read; those past foldAfter
	bodyBytes, answerBytes int
	kept                   map[uint64]bool // hashes of the entries, to tell a repeat
	seed                   maphash.Seed

	// Why a text holds no request.
	hasText, hasConfiguration bool
	closingEntries            int      // of audit logs
	others                    []string // the other APIs that the text calls
}

// entry is a request, or a message that becomes one when all hints are in.
type entry struct {
	request *Request
	bare    *bare
}

// isLoose reports whether the text does not say that the message was sent.
func (e entry) isLoose() bool { return e.bare != nil && !e.bare.isAudit }

func newCollection(router *rest.Router) *collection {
	return &collection{
		Paste:  Paste{Planned: map[string]bool{}},
		router: router, kept: map[uint64]bool{}, seed: maphash.MakeSeed(), hints: hints{},
		variables: variables{values: map[string]variable{}, missing: map[string]bool{}, used: map[int]bool{}},
	}
}

func (c *collection) requestType(api, rpc string) *schema.Message {
	if api == "" {
		return nil
	}
	binding, _, _ := c.router.Locate(api, rpc, &emptypb.Empty{})
	if binding.Request == "" {
		return nil
	}
	return schema.Lookup(binding.Request)
}

// add takes a request whose method and URL the text gives.
func (c *collection) add(r *Request, body document) {
	c.expectAnswer(r)
	switch {
	case !isOurs(r):
		r.Body = body.value // only to tell its answer from ours
		if rest.IsGoogleHost(r.Host) {
			c.noteOther(r.Host)
		}
	case body.damage != nil:
		c.damaged(body)
	default:
		c.setBody(r, body)
		key := maphash.String(c.seed, r.Method+r.Path+r.Values.Encode()+r.Body.String())
		if len(c.entries) >= foldAfter && (r.IsRead() || c.kept[key]) {
			c.folded++
			r.folded = true
			return
		}
		c.kept[key] = true
		c.keep(entry{request: r}, body)
	}
}

func (c *collection) setBody(r *Request, body document) {
	if body.value.Exists() {
		r.Body = asSent(r.Route.BodyType(), body)
	}
	c.noteUnmasked(body)
}

func (c *collection) keep(e entry, body document) {
	if c.admit(body) {
		c.entries = append(c.entries, e)
	}
}

// addNeighbour takes a request to Compute, IAM or Storage, which is replayed if the text has no other.
func (c *collection) addNeighbour(r *Request, body document) {
	if r.Body = body.value; c.admit(body) {
		c.neighbours = append(c.neighbours, r)
	}
}

// admit counts one more request, and reports whether it is within the limits.
func (c *collection) admit(body document) bool {
	if len(c.entries)+len(c.neighbours) == maxRequests {
		c.failure = fmt.Errorf("the text holds more than the limit of %d different requests; replay a part of it", maxRequests)
		return false
	}
	c.seen++
	return c.admitBody(body)
}

func (c *collection) admitBody(body document) bool {
	if !body.value.Exists() {
		return true
	}
	size := len(body.value.String())
	if size > maxBody {
		body.damage = &damage{problem: tooLarge}
		c.damaged(body)
		return false
	}
	if c.bodyBytes += size; c.bodyBytes > maxBodies {
		c.failure = fmt.Errorf("the requests' bodies pass the limit of %d MiB; replay a part of the text", maxBodies>>20)
	}
	return c.failure == nil
}

// echoes reports whether a request line only repeats the request before it, as curl -v does.
func (c *collection) echoes(r *Request) bool {
	if len(c.unanswered) == 0 || r.IsRead() {
		return false
	}
	last := c.unanswered[len(c.unanswered)-1]
	return last.Method == r.Method && last.Path == r.Path && last.Body.Exists()
}
