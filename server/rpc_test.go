package server_test

import (
	"cmp"
	"context"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/emulator/emulator/fakes"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/front/api"
	"github.com/emulator/emulator/internal/front/rest"
	"github.com/emulator/emulator/internal/support/inside"
	"github.com/emulator/emulator/internal/testkit/apitest"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// rpc is one REST binding of a method of Dataproc's or GKE's, which tests can call over either protocol.
type rpc struct {
	api.Route
	api           *api.API
	fullMethod    string // empty if only REST has the method
	input, output *schema.Message
}

var allRPCs = sync.OnceValue(func() (rpcs []rpc) {
	for _, a := range fakes.APIs(inside.Key{}) {
		for _, binding := range rest.Bindings(a) {
			if binding.RPC == "" {
				continue
			}
			r := rpc{Route: binding, api: a, input: schema.Lookup(binding.Request)}
			for _, service := range a.Services {
				found, _ := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service.Desc.ServiceName + "." + binding.RPC))
				if method, ok := found.(protoreflect.MethodDescriptor); ok {
					r.fullMethod, r.output = "/"+service.Desc.ServiceName+"/"+binding.RPC, schema.Lookup(string(method.Output().FullName()))
				}
			}
			rpcs = append(rpcs, r)
		}
	}
	return rpcs
})

func findRPC(method string) rpc {
	return allRPCs()[slices.IndexFunc(allRPCs(), func(r rpc) bool { return strings.HasSuffix(r.fullMethod, "."+method) })]
}

var pathVariable = regexp.MustCompile(`\{([^}=]+)=?([^}]*)\}`)

// fill returns the binding's path with an id for each star, and the request with the same values.
func (r rpc) fill(request jsontree.Value, id func(collection string) string) (path string, filled jsontree.Value) {
	path = r.Path
	for _, variable := range pathVariable.FindAllStringSubmatch(r.Path, -1) {
		before, _, _ := strings.Cut(path, variable[0])
		segments := strings.Split(before+cmp.Or(variable[2], "*"), "/")
		for i, segment := range segments {
			if strings.HasPrefix(segment, "*") {
				segments[i] = id(segments[i-1])
			}
		}
		value := strings.TrimPrefix(strings.Join(segments, "/"), before)
		if path = strings.Replace(path, variable[0], value, 1); field.Lookup(r.input, variable[1]) != nil {
			request = request.Put(jsontree.ParsePath(schema.CamelCase(variable[1])), jsontree.Text(value))
		}
	}
	return path, request
}

// sayable leaves out of a request what neither the binding's body nor its query can hold.
func (r rpc) sayable(request jsontree.Value) jsontree.Value {
	request.Members = slices.DeleteFunc(slices.Clone(request.Members), func(m jsontree.Member) bool {
		nested := m.Value.Kind == jsontree.Object || (len(m.Value.Items) > 0 && m.Value.Items[0].Kind == jsontree.Object)
		return nested && r.Body != "*" && m.Key != schema.CamelCase(r.Body)
	})
	if body := schema.CamelCase(r.Body); body != "" && body != "*" && !request.Get(body).Exists() {
		request = request.With(body, jsontree.Record())
	}
	return request
}

func (r rpc) overREST(client apitest.Client, path string, request jsontree.Value) apitest.Answer {
	body, query := "", url.Values{}
	if r.Body == "*" {
		body, request = request.String(), jsontree.Value{}
	}
	for _, m := range request.Members {
		switch {
		case m.Key == schema.CamelCase(r.Body):
			body = m.Value.String()
		case m.Value.Kind == jsontree.Array:
			query[m.Key] = m.Value.Strings()
		default:
			query.Set(m.Key, m.Value.Text)
		}
	}
	return client.API(r.api.Name).Try(r.Verb, path+"?"+query.Encode(), body)
}

func (r rpc) overGRPC(ctx context.Context, conn *grpc.ClientConn, request jsontree.Value) (jsontree.Value, error) {
	sent, answer := r.input.New(), r.output.New()
	if err := (restjson.Dialect{}).Unmarshal(request, sent); err != nil {
		panic(err)
	}
	err := conn.Invoke(ctx, r.fullMethod, sent, answer)
	// This dialect knows every field, so it would show one that leaked.
	return restjson.Dialect{}.Tree(answer), err
}
