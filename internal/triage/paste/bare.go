package paste

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/explain/field"
	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/restjson"
	"github.com/emulator/emulator/internal/wire/schema"
)

// bare is a message that was pasted without a URL.
type bare struct {
	shape
	document
	time   time.Time
	answer *Answer

	// An audit entry says more.
	isAudit           bool
	version, resource string
}

func (c *collection) addBare(sh shape, doc document) {
	c.keep(entry{bare: &bare{shape: sh, document: doc, time: parseTime(c.stamp)}}, doc)
}

// isDescribed reports whether a resource has what only Google gives it.
func isDescribed(resource jsontree.Value) bool {
	return slices.ContainsFunc([]string{"selfLink", "clusterUuid", "jobUuid", "createTime", "currentMasterVersion"}, func(name string) bool {
		return member(resource, name).Text != ""
	}) || resource.Get("status").Text != "" || resource.At("status.state").Exists()
}

// requestOf turns a bare message into the REST request that a client would make of it.
func (c *collection) requestOf(b *bare) *Request {
	typ := c.requestType(b.api, b.rpc)
	shaped := reshaped(typ, jsontree.Record().Put(jsontree.ParsePath(b.at), b.value))
	request := restjson.Retyped(typ, shaped)
	if mask := shaped.Get("updateMask"); mask.Exists() {
		request = request.With("updateMask", mask) // as it was spelt
	}
	r := &Request{Line: b.line, Time: b.time, Answer: b.answer, IsDescribed: b.at != "" && isDescribed(b.value)}
	if r.Time.IsZero() {
		r.Time = parseTime(cmp.Or(member(b.value, "createTime").Text, b.value.At("statusHistory[0].stateStartTime").Text))
	}
	if b.at != "" {
		part, _, _ := strings.Cut(b.at, ".")
		c.assume(b.line, "this %s stands for its %s request", strings.ReplaceAll(b.at, ".", " "), b.rpc)
		b.resource = names.Relative(cmp.Or(request.Get(part).Get("selfLink").Text, request.Get(part).Get("name").Text))
	}
	c.noteUnmasked(b.document)
	binding, path, filled := c.router.Locate(b.api, b.rpc, pathMessage(typ, c.located(b, typ, request)))
	if !filled {
		c.problem(b.line, "the %s request does not name its resource", b.rpc)
		return nil
	}
	r.Method, r.Path = binding.Verb, path
	if slices.Contains([]string{"v1beta1", "v1beta2"}, b.version) {
		r.Path = "/" + b.version + strings.TrimPrefix(path, "/v1")
	} else if b.api == container && usesBeta(typ, request) {
		c.assume(b.line, "the version is v1beta1, as the body has fields that v1 lacks")
		r.Path = "/v1beta1" + strings.TrimPrefix(path, "/v1")
	}
	if r.Body = request; binding.Body == "*" {
		r.setQuery(url.Values{})
	} else {
		r.Body = request.Get(schema.CamelCase(binding.Body))
		r.setQuery(queryOf(request, binding.Path))
	}
	c.route(r, b.api+".googleapis.com")
	c.supplyName(r, b)
	return r
}

// queryOf returns the scalars of a request that its path's template has no place for.
func queryOf(request jsontree.Value, template string) url.Values {
	query := url.Values{}
	for _, m := range request.Members {
		inPath := strings.Contains(template, "{"+schema.SnakeCase(m.Key)+"}") || strings.Contains(template, "{"+m.Key+"=")
		if !inPath && m.Value.Text != "" {
			query.Set(m.Key, m.Value.Text)
		}
	}
	return query
}

// pathMessage returns a message with only the fields of a request that a path may need.
func pathMessage(typ *schema.Message, request jsontree.Value) proto.Message {
	message := typ.New()
	for _, path := range pathFields {
		if f := field.Lookup(typ, path); f != nil && f.Message() == nil && request.At(path).Kind == jsontree.String {
			field.Set(message, path, jsontree.Text(strings.ToValidUTF8(request.At(path).Text, "?")))
		}
	}
	return message
}

// pathFields are the fields that the APIs' paths are made of.
var pathFields = []string{
	"projectId", "region", "zone", "clusterName", "clusterId", "nodePoolId", "jobId", "operationId",
	"name", "parent", "resource", "policy.name", "template.name", "sessionTemplate.name",
}

// supplyName names a resource that was pasted without its name, as gcloud exports it.
func (c *collection) supplyName(r *Request, b *bare) {
	path := map[string]string{
		dataproc + "CreateCluster": "clusterName", container + "CreateCluster": "cluster.name",
		dataproc + "CreateAutoscalingPolicy": "id", dataproc + "CreateWorkflowTemplate": "id",
	}[b.api+b.rpc]
	if path == "" || b.at == "" || r.Body.At(path).Text != "" {
		return
	}
	hint, fallback := "cluster", "my-cluster"
	if path == "id" {
		hint, fallback = "", "my-"+b.at
	}
	name := locator{collection: c, bare: b}.assumed("name", "", hint, fallback)
	r.Supplied = jsontree.Record().Put(jsontree.ParsePath(path), jsontree.Text(name))
}

func usesBeta(typ *schema.Message, value jsontree.Value) bool {
	return slices.ContainsFunc(value.Items, func(item jsontree.Value) bool { return usesBeta(typ, item) }) ||
		slices.ContainsFunc(value.Members, func(m jsontree.Member) bool {
			f := typ.Field(m.Key)
			return f != nil && (f.BetaOnly || !f.Map && usesBeta(f.Message(), m.Value))
		})
}
