package plain

import (
	"time"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Doc is one resource.
type Doc = jsontree.Value

// Now returns the transaction's time as JSON.
func Now(tx *state.Tx) Doc { return jsontree.Text(tx.Now.Format(time.RFC3339Nano)) }

// Texts returns an object of strings, given as key, value, key, value.
func Texts(pairs ...string) Doc {
	doc := jsontree.Record()
	for i := 0; i+1 < len(pairs); i += 2 {
		doc.Members = append(doc.Members, jsontree.Member{Key: pairs[i], Value: jsontree.Text(pairs[i+1])})
	}
	return doc
}
