package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// longest is the length in characters past which a value is cut.
const longest = 200

// oneLine prints a value for reading: angle brackets stand for themselves.
func oneLine(value jsontree.Value) string {
	return angleBrackets.Replace(value.String())
}

var angleBrackets = strings.NewReplacer(`\\`, `\\`, `\u003c`, "<", `\u003e`, ">")

// Short prints a value on one line of readable length.
func Short(value jsontree.Value) string { return Cut(oneLine(value)) }

// Cut leaves out the middle of a long text. The end stays, as URIs differ there.
func Cut(text string) string {
	const head, tail = 120, 50
	runes := []rune(text)
	if len(runes) <= longest {
		return text
	}
	return fmt.Sprintf("%s …%d more… %s", string(runes[:head]), len(runes)-head-tail, string(runes[len(runes)-tail:]))
}

// Printable writes line breaks, terminal escapes and other invisible characters
// as Go escapes, so that users' text can neither forge a line nor steer a terminal.
func Printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}
