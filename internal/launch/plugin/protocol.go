package plugin

import (
	"context"
	"fmt"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/emulator/emulator/internal/launch/terraform"
	"github.com/emulator/emulator/internal/wire/schema"
)

// fields is a message of the protocol by its fields' numbers. Its Go types are internal to every module that has them.
type fields map[protowire.Number][]byte

func (f fields) wire() (wire []byte) {
	for number, value := range f {
		if value != nil {
			wire = protowire.AppendBytes(protowire.AppendTag(wire, number, protowire.BytesType), value)
		}
	}
	return wire
}

// all returns each occurrence of a field in a message.
func all(wire []byte, number protowire.Number) (found []schema.Chunk) {
	for chunk := range schema.Chunks(wire) {
		if chunk.Number == number {
			found = append(found, chunk)
		}
	}
	return found
}

func one(wire []byte, number protowire.Number) schema.Chunk {
	return append(all(wire, number), schema.Chunk{})[0]
}

func encode(value cty.Value, typ cty.Type) []byte {
	packed, _ := msgpack.Marshal(value, typ) // every value here was decoded with this type
	return fields{1: packed}.wire()
}

// refusal is the errors that a provider answered with.
type refusal []terraform.Diagnostic

func (r refusal) Error() string { return r[0].Text() }

// call returns the answer also with a refusal, as a failed apply may have made something.
func (p *process) call(ctx context.Context, method string, request fields, diagnostics protowire.Number) (answer []byte, err error) {
	in, out := &emptypb.Empty{}, &emptypb.Empty{}
	in.ProtoReflect().SetUnknown(request.wire())
	if err := p.conn.Invoke(ctx, "/tfplugin5.Provider/"+method, in, out); err != nil {
		return nil, fmt.Errorf("%s: %w", method, err)
	}
	answer = out.ProtoReflect().GetUnknown()
	var errs refusal
	for _, d := range all(answer, diagnostics) {
		const severityError = 1
		if one(d.Bytes, 1).Bits == severityError {
			errs = append(errs, terraform.Diagnostic{
				Summary: string(one(d.Bytes, 2).Bytes), Detail: string(one(d.Bytes, 3).Bytes), Attribute: namesIn(pathOf(one(d.Bytes, 4).Bytes)),
			})
		}
	}
	if errs != nil {
		return answer, errs
	}
	return answer, nil
}

func pathOf(wire []byte) (path cty.Path) {
	for _, step := range all(wire, 1) {
		for selector := range schema.Chunks(step.Bytes) {
			switch selector.Number {
			case 1:
				path = path.GetAttr(string(selector.Bytes))
			case 2:
				path = path.IndexString(string(selector.Bytes))
			default:
				path = path.IndexInt(int(selector.Bits))
			}
		}
	}
	return path
}

func namesIn(path cty.Path) (names []string) {
	for _, step := range path {
		if attribute, isName := step.(cty.GetAttrStep); isName {
			names = append(names, attribute.Name)
		}
	}
	return names
}

func (p *process) configure(ctx context.Context, shape *block, config cty.Value) error {
	_, err := p.call(ctx, "Configure", fields{1: []byte("1.11.0"), 2: encode(config, shape.typ)}, 1)
	return err
}

// object is a resource's state, with what the provider keeps beside it.
type object struct {
	value             cty.Value
	private, identity []byte
}

// remote is one resource type of a running provider.
type remote struct {
	*process
	name string
	*block
}

func (r remote) none() object { return object{value: cty.NullVal(r.typ)} }

func (r remote) objectIn(answer []byte, private, identity protowire.Number) object {
	value, err := msgpack.Unmarshal(one(one(answer, 1).Bytes, 1).Bytes, r.typ)
	if err != nil { // a refusal need not hold a state
		return r.none()
	}
	return object{value, one(answer, private).Bytes, one(answer, identity).Bytes}
}

func (r remote) validate(ctx context.Context, config cty.Value) error {
	_, err := r.call(ctx, "ValidateResourceTypeConfig", fields{1: []byte(r.name), 2: encode(config, r.typ)}, 1)
	return err
}

func (r remote) read(ctx context.Context, current object) (object, error) {
	answer, err := r.call(ctx, "ReadResource", fields{1: []byte(r.name), 2: encode(current.value, r.typ), 3: current.private, 6: current.identity}, 2)
	current = r.objectIn(answer, 3, 5)
	current.value = r.settled(current.value)
	return current, err
}

func (r remote) plan(ctx context.Context, prior object, config cty.Value) (planned object, forcing []cty.Path, err error) {
	answer, err := r.call(ctx, "PlanResourceChange", fields{
		1: []byte(r.name), 2: encode(prior.value, r.typ), 3: encode(r.propose(prior.value, config), r.typ), 4: encode(config, r.typ),
		5: prior.private, 8: prior.identity,
	}, 4)
	for _, path := range all(answer, 2) {
		forcing = append(forcing, pathOf(path.Bytes))
	}
	return r.objectIn(answer, 3, 7), forcing, err
}

func (r remote) apply(ctx context.Context, prior, planned object, config cty.Value) (object, error) {
	answer, err := r.call(ctx, "ApplyResourceChange", fields{
		1: []byte(r.name), 2: encode(prior.value, r.typ), 3: encode(planned.value, r.typ), 4: encode(config, r.typ), 5: planned.private, 7: planned.identity,
	}, 3)
	return r.objectIn(answer, 2, 5), err
}
