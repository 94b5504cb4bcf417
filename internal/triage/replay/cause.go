package replay

import (
	"net/http"
	"slices"

	"github.com/emulator/emulator/internal/explain/finding"
)

// Causes returns the findings that a client would notice: all but the defaults and respellings that no plan in the text names.
func (x Exchange) Causes() []finding.Finding { return x.printable(false).Shown }

// Fails reports whether the request or its operation failed. A read of what does not exist yet is no failure.
func (x Exchange) Fails() bool {
	return x.Failure != "" || x.Response.Status >= http.StatusBadRequest && len(x.Findings) > 0
}

const failing = 4 // the highest gravity

// gravity says how likely an exchange is to hold the text's bug.
func (x Exchange) gravity() int {
	switch {
	case x.Response.Status == http.StatusNotImplemented:
		return 1
	case x.Fails():
		return failing
	case len(x.Planned) > 0:
		return 3
	case len(x.Causes()) > 0:
		return 2
	}
	return 0
}

// weight is gravity for a reader, to whom a write that Google took otherwise matters as much as a failure.
func (x Exchange) weight() int {
	if x.Google != nil && !x.Google.Agrees && !x.Request.IsRead() && x.Google.Status != x.Response.Status {
		return failing
	}
	return x.gravity()
}

// Gravest returns the first of the exchanges that are likeliest to hold the text's bug.
func (r *Report) Gravest() Exchange {
	return slices.MaxFunc(r.Exchanges, func(a, b Exchange) int { return a.gravity() - b.gravity() })
}
