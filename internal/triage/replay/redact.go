package replay

import (
	"encoding/json"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

const redacted = "REDACTED"

var (
	secretName = lazy.Regexp(`(?i)(?:passw(?:or)?d|passphrase|secret|token|credentials?|authorization|` +
		`(?:private|client|api|access|account|ssh|secret)[-_.]?keys?|clientCertificate)(?:"\])?$|^key$`)
	secretText = lazy.Regexp(`ya29\.[\w.-]+|AIza[\w-]{20,}|1//[\w-]{20,}|GOCSPX-[\w-]+|gh[pousr]_\w{20,}|github_pat_\w+|` +
		`xox[a-z]-[\w-]+|AKIA[A-Z0-9]{16}|eyJ[\w-]+\.[\w-]+\.[\w-]+|` +
		`-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*KEY-----|$)`)
	// A secret that follows its name, or stands in a URL's user part.
	namedSecret = lazy.Regexp(`((?i:bearer +|(?:passw(?:or)?d|secret|token|api[-_]?key|[?&]key)\\?"? ?= ?\\?"?))[^\s"'&;,\\]+|` +
		`(://[^/\s:@]+:)[^/\s@]+(@)`)
)

// redactText hides what is a token or a key by its look.
func redactText(text string) string {
	return namedSecret().ReplaceAllString(secretText().ReplaceAllString(text, redacted), "${1}${2}"+redacted+"${3}")
}

// redact hides the secrets in a value, and all of it if its field's name says that it is one.
func redact(name string, value jsontree.Value) jsontree.Value {
	result := jsontree.Value{Kind: value.Kind, Text: redactText(value.Text)}
	if value.Kind == jsontree.String && value.Text != "" && name != "key" && secretName().MatchString(name) {
		result.Text = redacted
	}
	for i, item := range value.Items {
		if result.Items = append(result.Items, redact(name, item)); i > 0 && isSecretFlag(value.Items[i-1].Text) {
			result.Items[i] = jsontree.Text(redacted)
		}
	}
	for _, m := range value.Members {
		result.Members = append(result.Members, jsontree.Member{Key: m.Key, Value: redact(m.Key, m.Value)})
	}
	return result
}

func isSecretFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && secretName().MatchString(arg)
}

func redactFindings(findings []finding.Finding) []finding.Finding {
	clean := make([]finding.Finding, len(findings))
	for i, f := range findings {
		for _, raw := range []*json.RawMessage{&f.Sent, &f.Stored} {
			if value, err := jsontree.Parse(*raw); err == nil {
				*raw = redact(f.Field, value).Append(nil)
			}
		}
		f.Message = redactText(f.Message)
		clean[i] = f
	}
	return clean
}
