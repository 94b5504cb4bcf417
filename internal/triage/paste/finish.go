package paste

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrNoRequest is what Read's error wraps when the text holds no request, not even a damaged one.
var ErrNoRequest = errors.New("found no Dataproc or GKE request")

// ErrOnlyConfiguration is wrapped as well when such a text has something that a provider could run.
var ErrOnlyConfiguration = errors.New(`a Terraform configuration, a plan or a Pulumi program: try "emulator repro" on it`)

const howToCapture = `To capture a request:
  Terraform  TF_LOG=DEBUG terraform apply 2> debug.log
  Pulumi     TF_LOG=DEBUG pulumi up --logtostderr --logflow -v=9 2> debug.log
  gcloud     add --log-http
  Others     copy the call's entry from Cloud Audit Logs`

// finish settles what had to wait for the end of the text.
func (c *collection) finish() (*Paste, error) {
	if c.failure != nil {
		return nil, c.failure
	}
	c.settleAwaiting()
	c.settleBare()
	if len(c.Requests) == 0 {
		c.Requests = c.neighbours
	} else if len(c.neighbours) > 0 {
		c.warn(c.neighbours[0].Line, "requests to other APIs, such as this one to %s, are not replayed", c.neighbours[0].API)
	}
	if len(c.problems) > 0 && !slices.ContainsFunc(c.Requests, func(r *Request) bool { return !r.IsRead() }) {
		return nil, errors.New(c.problems[0].String())
	}
	if len(c.Requests) == 0 {
		return nil, c.nothingFound()
	}
	for _, problem := range c.problems {
		c.Warnings = append(c.Warnings, Note{problem.Line, "not replayed: " + problem.Text})
	}
	if c.folded > 0 {
		text := fmt.Sprintf("after the first %d requests, %d reads and repeated writes were not replayed", foldAfter, c.folded)
		c.Warnings = append(c.Warnings, Note{Text: text})
	}
	if i := slices.IndexFunc(c.Requests, func(r *Request) bool { return !r.Time.IsZero() }); i >= 0 {
		c.Date = c.Requests[i].Time
	}
	c.Variables = c.variables.missing
	result := c.Paste
	return &result, nil
}

func (c *collection) nothingFound() error {
	var cause string
	switch {
	case !c.hasText:
		cause = ": the text is empty"
	case c.closingEntries > 0:
		cause = ": these audit entries hold none; the first entry of an operation does"
	case len(c.others) > 0:
		cause = ", only calls to " + strings.Join(c.others, ", ")
	default:
		cause = "; a plan, a configuration or an error message does not hold one"
	}
	if c.hasConfiguration {
		return fmt.Errorf("%w%s.\nThe text has %w.\n%s", ErrNoRequest, cause, ErrOnlyConfiguration, howToCapture)
	}
	return fmt.Errorf("%w%s.\n%s", ErrNoRequest, cause, howToCapture)
}

// settleBare makes requests of the bare messages, except those that only repeat or describe another.
func (c *collection) settleBare() {
	c.entries = slices.DeleteFunc(slices.Clone(c.entries), c.isPartOfALaterMessage)
	sent := map[string]bool{} // the bodies of the requests that are whole
	for _, e := range c.entries {
		if e.request != nil && !e.request.IsRead() {
			sent[e.request.Body.String()] = true
		}
	}
	hasCalls := slices.ContainsFunc(c.entries, func(e entry) bool { return !e.isLoose() || !isDescribed(e.bare.value) })
	var audited []int
	for _, e := range c.entries {
		r, assumedBefore := e.request, c.Assumptions
		if r == nil {
			r = c.requestOf(e.bare)
		}
		switch {
		case r == nil:
		case r.IsDescribed && hasCalls:
			c.Described, c.Assumptions = append(c.Described, r), assumedBefore
		case e.isLoose() && (sent[r.Body.String()] || len(sent) > 0 && e.bare.at == "cluster.config"):
			c.Assumptions = assumedBefore
			c.assume(r.Line, "this body is an excerpt of a request in the text, not one of its own")
		default:
			if e.bare != nil && e.bare.isAudit {
				audited = append(audited, len(c.Requests))
			}
			c.Requests = append(c.Requests, r)
		}
	}
	c.sortByTime(audited)
}

// isPartOfALaterMessage spots the cluster in cluster = {…} before request = {"cluster": cluster}.
func (c *collection) isPartOfALaterMessage(e entry) bool {
	return e.isLoose() && c.variables.used[e.bare.line] && slices.ContainsFunc(c.entries, func(other entry) bool {
		return other.bare != nil && other.bare.line > e.bare.line && len(other.bare.at) < len(e.bare.at) && other.bare.api == e.bare.api
	})
}

// sortByTime orders the requests at some places among themselves. Audit logs print the newest first.
func (c *collection) sortByTime(places []int) {
	requests := make([]*Request, len(places))
	for i, place := range places {
		requests[i] = c.Requests[place]
	}
	slices.SortStableFunc(requests, func(a, b *Request) int { return a.Time.Compare(b.Time) })
	for i, place := range places {
		c.Requests[place] = requests[i]
	}
}
