// Package compat holds each release's promises as records in testdata, and tests this tree against them.
// A record is written once, by the release's own code:
//
//	go test ./compat -run TestRecord -record NAME -from CHECKOUT
package compat
