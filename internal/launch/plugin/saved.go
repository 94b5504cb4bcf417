package plugin

import (
	"strings"

	"github.com/zclconf/go-cty/cty/msgpack"
)

// Saved is a workspace's state, as the provider encodes it.
type Saved []savedResource

type savedResource struct{ name, label, value, private, identity string }

// Save returns the state.
func (w *Workspace) Save() (saved Saved) {
	for _, h := range w.state {
		value, _ := msgpack.Marshal(h.value, h.typ) // it was decoded with this type
		saved = append(saved, savedResource{h.name, h.label, string(value), string(h.private), string(h.identity)})
	}
	return saved
}

// Restore makes a saved state the only one. The replacer must keep each text's length, as the encoding holds those.
func (w *Workspace) Restore(saved Saved, replacer *strings.Replacer) error {
	w.state, w.changes = map[string]held{}, nil
	replaced := func(text string) []byte { return append([]byte(nil), replacer.Replace(text)...) } // nil if there is none
	for _, s := range saved {
		r := resource{remote: remote{name: s.name, block: w.block(s.name)}, label: s.label}
		value, err := msgpack.Unmarshal(replaced(s.value), r.typ)
		if err != nil {
			return err
		}
		w.state[r.address()] = held{r, object{value, replaced(s.private), replaced(s.identity)}}
	}
	return nil
}
