package paste

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/emulator/emulator/internal/wire/jsontree"
)

// curlCall is what a curl command asks for.
type curlCall struct {
	method, override, address, host string
	data                            []string
	dataIsQuery                     bool
}

// The options that take a value. Any other is a switch.
const shortOptions = "XHdouAebcmwxTDKErUyYzC"

var longOptions = []string{
	"request", "header", "url", "data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json", "upload-file",
	"output", "user", "user-agent", "referer", "cookie", "max-time", "write-out", "proxy", "cacert", "oauth2-bearer",
	"connect-timeout", "retry", "resolve", "dump-header",
}

func parseCurl(args []string) (call curlCall) {
	for i := 1; i < len(args); i++ {
		option, value, takesValue := curlOption(args[i])
		if takesValue && value == "" && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch option {
		case "X", "request":
			call.method = strings.ToUpper(value)
		case "d", "data", "data-raw", "data-binary", "data-ascii", "data-urlencode", "json":
			call.data = append(call.data, value)
		case "T", "upload-file":
			call.data, call.method = append(call.data, "@"+value), cmp.Or(call.method, http.MethodPut)
		case "G", "get":
			call.dataIsQuery = true
		case "H", "header":
			switch name, text, _ := strings.Cut(value, ":"); http.CanonicalHeaderKey(name) {
			case "Host":
				call.host = strings.TrimSpace(text)
			case methodOverride:
				call.override = strings.TrimSpace(text)
			}
		case "", "url":
			// An option that is not listed leaves its value here too, as in --cert certs/me.pem.
			if call.address == "" && strings.Contains(value, "/") || !isAddress(call.address) && isAddress(value) {
				call.address = strings.TrimSpace(value)
			}
		}
	}
	return call
}

func isAddress(arg string) bool {
	return strings.Contains(arg, "://") || strings.Contains(arg, "/projects/")
}

// curlOption reads --name, --name=value, -sS and -sXPUT. What is no option comes back as a value.
func curlOption(arg string) (option, value string, takesValue bool) {
	if long, isLong := strings.CutPrefix(arg, "--"); isLong {
		option, value, _ = strings.Cut(long, "=")
		return option, value, slices.Contains(longOptions, option)
	}
	letters, isShort := strings.CutPrefix(arg, "-")
	if !isShort {
		return "", arg, false
	}
	if i := strings.IndexAny(letters, shortOptions); i >= 0 {
		return letters[i : i+1], letters[i+1:], true
	}
	if strings.Contains(letters, "G") {
		return "G", "", false
	}
	return "-", "", false
}

// curl adds the request of a curl command, whose standard input is given.
func (s *scanner) curl(args []string, input string, number int) {
	call := parseCurl(args)
	data := strings.Join(call.data, "&")
	if call.dataIsQuery && data != "" {
		separator := "?"
		if strings.Contains(call.address, "?") {
			separator = "&"
		}
		call.address, data = call.address+separator+data, ""
	}
	implied := http.MethodGet
	if data != "" {
		implied = http.MethodPost
	}
	r := s.newRequest(cmp.Or(call.override, call.method, implied), call.host, call.address, number)
	if data == "@-" || data == "@/dev/stdin" {
		if data = input; data == "" {
			s.awaitBody(r, "the body comes from standard input, which the text does not show", true)
			return
		}
	}
	if file, isFile := strings.CutPrefix(data, "@"); isFile {
		written, _ := s.variables.lookUp(data)
		if data = written.Text; data == "" {
			s.awaitBody(r, "the body is in the file "+file+", which is not opened; paste its content too", true)
			return
		}
	}
	switch {
	case data == "" && needsBody(r) && call.method == "":
		s.awaitBody(r, "the curl command has no body", true)
	case strings.HasPrefix(data, "$") && !strings.Contains(data, ":"):
		s.awaitBody(r, "the body is in "+head(data)+", whose value is not in the text", true)
	case data == "":
		s.add(r, document{})
	default:
		body := s.parseText(data, number)
		_, err := jsontree.Parse([]byte(data))
		if syntax, invalid := errors.AsType[*jsontree.SyntaxError](err); invalid && body.damage == nil && isOurs(r) {
			s.assume(number, "the body is read as it was meant; sent as it is written it is not JSON (%s)", syntax.Problem)
		}
		s.add(r, body)
	}
}
