package control

import (
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/wire/apierror"
	"github.com/emulator/emulator/internal/wire/jsonstream"
	"github.com/emulator/emulator/server/internal/inspector"
)

// Prefix starts the path of every control route.
const Prefix = "/_emulator"

// route answers with a value to print as JSON, or writes the answer itself and returns nil.
type route func(*request) (any, error)

// Handler returns the control routes and the inspector, under Prefix.
func (p *Panel) Handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, route := range p.routes() {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { p.serve(w, r, route, routeParameters[pattern]) })
	}
	inspector.Register(mux)
	mux.HandleFunc("DELETE /faults/{$}", func(w http.ResponseWriter, _ *http.Request) {
		rest.WriteError(w, emptySelector("id"))
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		rest.WriteError(w, apierror.NotFoundf("There is no control route %s %s. Under %s there are: %s.",
			r.Method, r.URL.EscapedPath(), Prefix, strings.Join(slices.Sorted(maps.Keys(p.routes())), ", ")))
	})
	outer := http.NewServeMux()
	outer.Handle(Prefix+"/", http.StripPrefix(Prefix, mux))
	return p.guardHost(outer)
}

func (p *Panel) serve(w http.ResponseWriter, r *http.Request, route route, parameters []string) {
	var answer any
	asked := &request{Request: r, w: w, projectID: p.World.ProjectID}
	err := asked.readQuery(parameters)
	if err == nil {
		answer, err = route(asked)
	}
	if _, shaped := errors.AsType[*apierror.Error](err); err != nil && !shaped {
		err = apierror.Invalidf("%s", err.Error())
	}
	if err != nil {
		rest.WriteError(w, err)
	} else if answer != nil {
		asked.stream(func(out *jsonstream.Writer) { out.Value("", answer) })
	}
}
