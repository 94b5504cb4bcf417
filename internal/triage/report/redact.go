package report

import (
	"encoding/json"

	"github.com/emulator/emulator/internal/explain/finding"
	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/jsontree"
)

// Redacted stands in the place of a secret.
const Redacted = "REDACTED"

var (
	secretName = lazy.Regexp(`(?i)(?:passw(?:or)?d|passphrase|secret|token|credentials?|authorization|` +
		`(?:private|client|api|access|account|ssh|secret)[-_.]?keys?|clientCertificate|(?:^|[-_.:"])(?:pass|pwd|sas))(?:"\])?$|` +
		`^key$|(?:account|secret|access)\.key\.|\.sas\.|\.client\.secret\.`)
	secretText = lazy.Regexp(`ya29\.[\w.-]+|AIza[\w-]{20,}|1//[\w-]{20,}|GOCSPX-[\w-]+|gh[pousr]_\w{20,}|github_pat_\w+|` +
		`xox[a-z]-[\w-]+|AKIA[A-Z0-9]{16}|eyJ[\w-]+\.[\w-]+\.[\w-]+|` +
		`-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]*KEY-----|$)`)
	// A secret that follows its name, or stands in a URL's user part.
	namedSecret = lazy.Regexp(`((?i:bearer +|(?:passw(?:or)?d|[-_.](?:pass|pwd)|secret|token|api[-_]?key|[?&]key|account\.key\.[\w.-]*)\\?"? ?= ?\\?"?))[^\s"'&;,\\]+|` +
		`(://[^/\s:@]+:)[^/\s@]+(@)`)
)

// RedactText hides what is a token or a key by its look.
func RedactText(text string) string {
	return namedSecret().ReplaceAllString(secretText().ReplaceAllString(text, Redacted), "${1}${2}"+Redacted+"${3}")
}

// Redact hides the secrets in a value, and all of it if its field's name says that it is one.
func Redact(name string, value jsontree.Value) jsontree.Value {
	result := jsontree.Value{Kind: value.Kind, Text: RedactText(value.Text)}
	if value.Kind == jsontree.String && value.Text != "" && name != "key" && secretName().MatchString(name) {
		result.Text = Redacted
	}
	for i, item := range value.Items {
		if result.Items = append(result.Items, Redact(name, item)); i > 0 && isSecretFlag(value.Items[i-1].Text) {
			result.Items[i] = jsontree.Text(Redacted)
		}
	}
	for _, m := range value.Members {
		result.Members = append(result.Members, jsontree.Member{Key: m.Key, Value: Redact(m.Key, m.Value)})
	}
	return result
}

// IsSecretName reports whether a field or a parameter holds a secret, by its name.
func IsSecretName(name string) bool { return secretName().MatchString(name) }

func isSecretFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-' && secretName().MatchString(arg)
}

// RedactFindings returns findings without their secrets.
func RedactFindings(findings []finding.Finding) []finding.Finding {
	clean := make([]finding.Finding, len(findings))
	for i, f := range findings {
		for _, raw := range []*json.RawMessage{&f.Sent, &f.Stored} {
			if value, err := jsontree.Parse(*raw); err == nil {
				*raw = Redact(f.Field, value).Append(nil)
			}
		}
		f.Message = RedactText(f.Message)
		clean[i] = f
	}
	return clean
}
