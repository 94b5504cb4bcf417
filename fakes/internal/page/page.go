// Package page cuts lists into pages. A token holds the last name of its page,
// so deleting while paging neither repeats nor skips anything.
package page

import (
	"encoding/base64"
	"iter"
	"strings"

	"github.com/emulator/emulator/internal/store/state"
	"github.com/emulator/emulator/internal/wire/apierror"
)

// Request is one page of one collection.
type Request struct {
	Prefix string // of the collection's names
	Token  string
	Size   int // zero for the default

	Default, Max int
}

// Of returns a page of the objects in a table that keep accepts; nil accepts all.
func Of[T any](tx *state.Tx, table state.View[T], r Request, keep func(name string, value T) bool) ([]T, string, error) {
	after, err := r.After()
	if err != nil {
		return nil, "", err
	}
	values, next := Cut(tx.BytesRead, r, table.After(tx, r.Prefix, after), keep)
	return values, next, nil
}

// After checks the request and returns the name that its page starts behind.
func (r Request) After() (string, error) {
	if r.Size < 0 {
		return "", apierror.Invalidf("Page size must not be negative, but is %d.", r.Size).At("pageSize")
	}
	after, err := base64.RawURLEncoding.DecodeString(r.Token)
	if r.Token != "" && (err != nil || !strings.HasPrefix(string(after), r.Prefix)) {
		return "", apierror.Invalidf("Invalid page token '%s'.", r.Token).At("pageToken")
	}
	return string(after), nil
}

// A page ends early, so that a filter which matches little does not hold up its project,
// and so that an answer fits in memory however large the resources are.
const (
	maxPassedOver = 10_000
	maxBytes      = 8 << 20
)

// Cut returns the first page of a sequence, and the token of the next if there is one.
// BytesRead tells how much has been read from the store so far.
func Cut[T any](bytesRead func() int, r Request, all iter.Seq2[string, T], keep func(name string, value T) bool) (values []T, next string) {
	size := r.Default
	if r.Size > 0 {
		size = min(r.Size, r.Max)
	}
	last, passedOver, read, keptBytes := "", 0, bytesRead(), 0
	for name, value := range all {
		itemBytes := bytesRead() - read // before a filter reads more
		kept := keep == nil || keep(name, value)
		if (kept && (len(values) == size || keptBytes >= maxBytes)) || passedOver == maxPassedOver {
			return values, base64.RawURLEncoding.EncodeToString([]byte(last))
		}
		if last = name; kept {
			values, keptBytes = append(values, value), keptBytes+itemBytes
		} else {
			passedOver++
		}
		read = bytesRead()
	}
	return values, ""
}
