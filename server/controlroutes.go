package server

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/emulator/emulator/internal/cloud/keyfile"
	"github.com/emulator/emulator/internal/store/journal"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/triage/replay"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// maxListed bounds the answer of /_emulator/resources.
const maxListed = 1000

func (s *Server) controlRoutes() map[string]controlRoute {
	return map[string]controlRoute{
		"POST /reset":           s.postReset,
		"GET /journal":          s.getJournal,
		"GET /clock":            s.getClock,
		"POST /clock":           s.postClock,
		"GET /faults":           s.getFaults,
		"POST /faults":          s.postFault,
		"DELETE /faults":        s.deleteFaults,
		"DELETE /faults/{id}":   s.deleteFaults,
		"POST /drift":           s.postDrift,
		"GET /resources":        s.getResources,
		"GET /snapshot":         s.getSnapshot,
		"POST /snapshot":        s.postSnapshot,
		"POST /replay":          s.postReplay,
		"GET /rules":            getRules,
		"GET /ca.pem":           s.getCA,
		"GET /credentials.json": getCredentials,
	}
}

// routeParameters are the query parameters that routes take besides project.
var routeParameters = map[string][]string{
	"GET /journal": {"after", "last", "writes"},
	"POST /replay": {"asOf"},
}

type projectBody struct {
	Project string `json:"project"`
}

// or lets a project stand in the body as well as in the query.
func (b projectBody) or(fromQuery string) string {
	if b.Project != "" {
		return b.Project
	}
	return fromQuery
}

type done struct{}

func (s *Server) postReset(w http.ResponseWriter, r *http.Request, project string) (any, error) {
	body, err := readJSON[projectBody](w, r)
	if err != nil {
		return nil, err
	}
	s.Reset(body.or(project))
	return done{}, nil
}

func (s *Server) getJournal(_ http.ResponseWriter, r *http.Request, project string) (any, error) {
	after, badAfter := countParameter(r, "after")
	last, badLast := countParameter(r, "last")
	if err := errors.Join(badAfter, badLast); err != nil {
		return nil, err
	}
	query := journal.Query{Project: project, After: uint64(after), Last: last, WritesOnly: r.URL.Query().Get("writes") == "true"}
	return map[string][]Exchange{"exchanges": s.journal.List(query)}, nil
}

func (s *Server) getClock(_ http.ResponseWriter, _ *http.Request, project string) (any, error) {
	now, operationTime := s.world.Clock(project)
	return map[string]string{"now": now.Format(time.RFC3339Nano), "operationTime": operationTime.String()}, nil
}

func (s *Server) postClock(w http.ResponseWriter, r *http.Request, project string) (any, error) {
	body, err := readJSON[struct {
		projectBody
		Advance       string `json:"advance"`
		OperationTime string `json:"operationTime"`
	}](w, r)
	if err != nil {
		return nil, err
	}
	advance, badAdvance := durationField("advance", body.Advance)
	operationTime, badTime := durationField("operationTime", body.OperationTime)
	if err := errors.Join(badAdvance, badTime); err != nil {
		return nil, err
	}
	project = body.or(project)
	if err = s.Advance(project, advance); err == nil && body.OperationTime != "" {
		err = s.SetOperationTime(project, operationTime)
	}
	if err != nil {
		return nil, err
	}
	return s.getClock(w, r, project)
}

func (s *Server) getFaults(_ http.ResponseWriter, _ *http.Request, project string) (any, error) {
	return map[string][]Fault{"faults": s.faults.List(project)}, nil
}

func (s *Server) postFault(w http.ResponseWriter, r *http.Request, project string) (any, error) {
	f, err := readJSON[Fault](w, r)
	if err != nil {
		return nil, err
	}
	f.Project = projectBody{f.Project}.or(project)
	return s.AddFault(f)
}

func (s *Server) deleteFaults(_ http.ResponseWriter, r *http.Request, project string) (any, error) {
	if id := r.PathValue("id"); s.faults.Remove(project, id) == 0 && id != "" {
		return nil, apierror.NotFoundf("There is no fault %q; it may be used up.", id)
	}
	return done{}, nil
}

func (s *Server) postDrift(w http.ResponseWriter, r *http.Request, _ string) (any, error) {
	body, err := readJSON[struct {
		Resource string          `json:"resource"`
		Patch    json.RawMessage `json:"patch"`
	}](w, r)
	if err != nil {
		return nil, err
	}
	return done{}, s.Drift(body.Resource, body.Patch)
}

func (s *Server) getResources(_ http.ResponseWriter, _ *http.Request, project string) (any, error) {
	var kinds []string
	for _, a := range apis() {
		for _, kind := range a.Resources {
			kinds = append(kinds, kind.Name)
		}
	}
	objects, more := s.world.Objects(project, kinds, maxListed)
	return struct {
		Resources []state.Object `json:"resources"`
		Truncated bool           `json:"truncated"`
	}{append([]state.Object{}, objects...), more}, nil
}

func (s *Server) getSnapshot(w http.ResponseWriter, _ *http.Request, project string) (any, error) {
	w.Header().Set("Content-Type", "application/json; charset=UTF-8")
	return nil, s.Save(w, project)
}

func (s *Server) postSnapshot(_ http.ResponseWriter, r *http.Request, _ string) (any, error) {
	if err := s.Load(r.Body); err != nil {
		return nil, apierror.Invalidf("The body was not loaded: %s", err.Error())
	}
	return done{}, nil
}

func getRules(http.ResponseWriter, *http.Request, string) (any, error) { return Rules(), nil }

func (s *Server) getCA(w http.ResponseWriter, _ *http.Request, _ string) (any, error) {
	certificate, err := s.CACertificate()
	if err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "application/x-pem-file")
	_, _ = w.Write(certificate)
	return nil, nil
}

func getCredentials(_ http.ResponseWriter, r *http.Request, project string) (any, error) {
	return keyfile.New("http://"+r.Host, projectBody{project}.or(keyfile.DefaultProject))
}

// postReplay replays a pasted report on an emulator of its own, so this one's state stays as it is.
func (s *Server) postReplay(_ http.ResponseWriter, r *http.Request, _ string) (any, error) {
	return replay.Run(r.Context(), r.Body, replay.Options{
		Router: router(), Rules: Rules(), AsOf: cmp.Or(r.URL.Query().Get("asOf"), s.options.AsOf),
		Start: func(asOf string, now time.Time) (http.Handler, error) {
			return New(Options{AsOf: asOf, FixedTime: now, Seed: new(int64(1)), Lenient: s.options.Lenient})
		},
	})
}
