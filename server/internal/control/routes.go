package control

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/emulator/emulator/internal/cloud/keyfile"
	"github.com/emulator/emulator/internal/explain/rule"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/server/internal/fault"
)

func (p *Panel) routes() map[string]route {
	return map[string]route{
		"POST /reset":           p.postReset,
		"GET /overview":         p.getOverview,
		"GET /journal":          p.getJournal,
		"GET /clock":            p.getClock,
		"POST /clock":           p.postClock,
		"GET /faults":           p.getFaults,
		"POST /faults":          p.postFault,
		"DELETE /faults":        p.deleteFaults,
		"DELETE /faults/{id}":   p.deleteFaults,
		"POST /drift":           p.postDrift,
		"GET /resources":        p.getResources,
		"GET /snapshot":         p.getSnapshot,
		"POST /snapshot":        p.postSnapshot,
		"POST /replay":          p.postReplay,
		"GET /rules":            p.getRules,
		"GET /ca.pem":           p.getCA,
		"GET /credentials.json": getCredentials,
	}
}

// routeParameters are the query parameters that routes take besides project.
var routeParameters = map[string][]string{
	"GET /journal":   {"after", "before", "last", "writes", "outcome", "kind", "search", "brief"},
	"GET /resources": {"name", "search", "pools", "brief"},
	"GET /rules":     {"search"},
	"POST /replay":   {"asOf", "verdict"},
}

// projectBody lets a project stand in a body as well as in the query.
type projectBody struct {
	Project string `json:"project"`
}

type done struct{}

func (p *Panel) postReset(r *request) (any, error) {
	if _, err := readBody[projectBody](r); err != nil {
		return nil, err
	}
	p.Reset(r.project)
	return done{}, nil
}

func (p *Panel) getClock(r *request) (any, error) {
	now, operationTime := p.Clock(r.project)
	return map[string]string{"now": now.Format(time.RFC3339Nano), "operationTime": operationTime.String()}, nil
}

func (p *Panel) postClock(r *request) (any, error) {
	body, err := readBody[struct {
		projectBody
		Advance       string `json:"advance"`
		OperationTime string `json:"operationTime"`
	}](r)
	if err != nil {
		return nil, err
	}
	advance, badAdvance := durationField("advance", body.Advance)
	operationTime, badTime := durationField("operationTime", body.OperationTime)
	if err := errors.Join(badAdvance, badTime); err != nil {
		return nil, err
	}
	if err = p.Advance(r.project, advance); err == nil && body.OperationTime != "" {
		err = p.SetOperationTime(r.project, operationTime)
	}
	if err != nil {
		return nil, err
	}
	return p.getClock(r)
}

func (p *Panel) getFaults(r *request) (any, error) {
	return map[string][]fault.Fault{"faults": p.Faults.List(r.project)}, nil
}

func (p *Panel) postFault(r *request) (any, error) {
	f, err := readBody[fault.Fault](r)
	if err != nil {
		return nil, err
	}
	f.Project = r.project
	return p.AddFault(f)
}

func (p *Panel) deleteFaults(r *request) (any, error) {
	if _, err := readBody[projectBody](r); err != nil {
		return nil, err
	}
	if id := r.PathValue("id"); p.Faults.Remove(r.project, id) == 0 && id != "" {
		return nil, apierror.NotFoundf("There is no fault %q; it may be used up.", id)
	}
	return done{}, nil
}

func (p *Panel) postDrift(r *request) (any, error) {
	body, err := readBody[struct {
		Resource string          `json:"resource"`
		Patch    json.RawMessage `json:"patch"`
	}](r)
	if err != nil {
		return nil, err
	}
	return done{}, p.Drift(r.project, body.Resource, body.Patch)
}

func (p *Panel) getSnapshot(r *request) (any, error) {
	r.w.Header().Set("Content-Type", jsonType)
	return nil, p.Save(r.w, r.project)
}

func (p *Panel) postSnapshot(r *request) (any, error) {
	if err := p.Load(r.Body, r.project); err != nil {
		_, _ = io.Copy(io.Discard, r.Body) // some clients read no answer before they have sent all
		return nil, apierror.Invalidf("The body was not loaded: %s", err.Error())
	}
	return done{}, nil
}

func (p *Panel) postReplay(r *request) (any, error) { return p.Replay(r.Request) }

func (p *Panel) getRules(r *request) (any, error) {
	return rule.Search(p.Rules(), r.parameter("search")), nil
}

func (p *Panel) getCA(r *request) (any, error) {
	certificate, err := p.CACertificate()
	if err != nil {
		return nil, err
	}
	r.w.Header().Set("Content-Type", "application/x-pem-file")
	_, _ = r.w.Write(certificate)
	return nil, nil
}

func getCredentials(r *request) (any, error) {
	return keyfile.New("http://"+r.Host, cmp.Or(r.project, keyfile.DefaultProject))
}
