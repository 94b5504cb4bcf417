package journal

import "net/http"

// Outcome says how a request ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "succeeded"
	Refused   Outcome = "refused"
	Failed    Outcome = "failed" // it was accepted, and its operation or job fails
)

// Outcomes lists every outcome.
var Outcomes = []Outcome{Succeeded, Refused, Failed}

// Outcome says how the request ended.
func (x *Exchange) Outcome() Outcome {
	switch {
	case x.Status >= http.StatusBadRequest:
		return Refused
	case x.OperationError != "":
		return Failed
	default:
		return Succeeded
	}
}

// Counts holds a number for each outcome.
type Counts struct {
	Succeeded int `json:"succeeded"`
	Refused   int `json:"refused"`
	Failed    int `json:"failed"`
}

func (c *Counts) of(outcome Outcome) *int {
	switch outcome {
	case Refused:
		return &c.Refused
	case Failed:
		return &c.Failed
	default:
		return &c.Succeeded
	}
}

// Tally counts the entries that the journal holds. It changes whenever they do.
type Tally struct {
	Writes Counts `json:"writes"`
	Reads  Counts `json:"reads"`
	Newest uint64 `json:"newest"`
}

// Tally counts the entries of one project, or with "" of all.
func (j *Journal) Tally(project string) (tally Tally) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, key := range j.keys(project) {
		r, sum := j.rings[key], &tally.Reads
		if r == nil || len(r.entries) == 0 {
			continue
		}
		if key.write {
			sum = &tally.Writes
		}
		for _, outcome := range Outcomes {
			*sum.of(outcome) += *r.counts.of(outcome)
		}
		tally.Newest = max(tally.Newest, r.entries[len(r.entries)-1].Sequence)
	}
	return tally
}
