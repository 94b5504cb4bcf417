package dataproc

import (
	"github.com/emulator/emulator/fakes/internal/iampolicy"
	"github.com/emulator/emulator/internal/cloud/names"
	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// collection is one kind of resource and how Dataproc names it.
type collection[T any] struct {
	state.Table[T]
	title string // as errors call it
	scope string // regions or locations
	word  string // as names call it

	// subjects, if set, says what the index lists a resource under.
	subjects func(place, T) []string
}

func (c collection[T]) prefix(p place) string {
	return "projects/" + p.project + "/" + c.scope + "/" + p.region + "/" + c.word + "/"
}

func (c collection[T]) name(p place, id string) string { return c.prefix(p) + id }

// parse returns the one name of a resource that a request names in either form.
func (c collection[T]) parse(tx *state.Tx, name string) (string, error) {
	ids, ok := names.Match("projects/*/regions|locations/*/"+c.word+"/*", name)
	if !ok {
		return "", apierror.Invalidf("Name '%s' must have the form projects/PROJECT/%s/REGION/%s/ID.", name, c.scope, c.word).At("name")
	}
	return c.compose(tx, ids[0], ids[1], ids[2])
}

// compose returns the name of a resource that a request gives in three fields.
func (c collection[T]) compose(tx *state.Tx, project, region, id string) (string, error) {
	p, err := newPlace(tx, project, region)
	if err == nil && id == "" {
		err = apierror.Invalidf("%s name is required", c.title)
	}
	return c.name(p, id), err
}

func (c collection[T]) missing(name string) error {
	return apierror.NotFoundf("Not found: %s %s", c.title, name)
}

// read returns the resource with a name, or the 404.
func (c collection[T]) read(tx *state.Tx, name string) (T, error) {
	value, found := c.Get(tx, name)
	if !found {
		return value, c.missing(name)
	}
	return value, nil
}

// named is parse and read.
func (c collection[T]) named(tx *state.Tx, requested string) (name string, value T, err error) {
	if name, err = c.parse(tx, requested); err == nil {
		value, err = c.read(tx, name)
	}
	return name, value, err
}

// located is compose and read.
func (c collection[T]) located(tx *state.Tx, project, region, id string) (name string, value T, err error) {
	if name, err = c.compose(tx, project, region, id); err == nil {
		value, err = c.read(tx, name)
	}
	return name, value, err
}

// checkFree refuses a name that is taken. The attempt is worded as Google's "create cluster".
func (c collection[T]) checkFree(tx *state.Tx, attempt, name string) error {
	if c.Has(tx, name) {
		return apierror.Existsf("Already exists: Failed to %s: %s %s", attempt, c.title, name)
	}
	return nil
}

// store is Put for a resource that is new, or whose subjects may have changed.
func (c collection[T]) store(tx *state.Tx, name string, value T) {
	c.reindex(tx, name, value)
	c.Put(tx, name, value)
}

// remove deletes a resource with its IAM policy and its entries in the index.
func (c collection[T]) remove(tx *state.Tx, name string) {
	c.unindex(tx, name)
	c.Delete(tx, name)
	iampolicy.Policies.Delete(tx, name)
}
