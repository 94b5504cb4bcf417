package clientenv

import (
	"fmt"
	"strings"

	"github.com/emulator/emulator/internal/support/lazy"
)

// FormNames are what Format can write.
var FormNames = []string{"shell", "powershell", "dotenv", "github"}

// Forms lists them in words.
var Forms = strings.Join(FormNames[:len(FormNames)-1], ", ") + " or " + FormNames[len(FormNames)-1]

// A form writes one variable, or reports that it cannot hold the value.
type form func(name, value string) (line string, ok bool)

var forms = map[string]form{"shell": shellLine, "powershell": powerShellLine, "dotenv": dotenvLine, "github": githubLine}

var (
	plainName  = lazy.Regexp(`^[A-Za-z_]\w*$`)
	plainValue = lazy.Regexp(`^[\w@%+=:,./-]*$`)
	// PowerShell takes curly quotes for straight ones.
	powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
)

// CheckForm refuses a form that Format cannot write.
func CheckForm(name string) error {
	if forms[name] == nil {
		return fmt.Errorf("the format is %s, not %q", Forms, name)
	}
	return nil
}

// Format writes changes so that a shell or a CI system reads back the same values.
func (e Environment) Format(formName string) (string, error) {
	if err := CheckForm(formName); err != nil {
		return "", err
	}
	var text strings.Builder
	for _, name := range e.names() {
		if !plainName().MatchString(name) {
			continue // no client reads it, and a shell would run it
		}
		line, ok := forms[formName](name, e[name])
		if !ok {
			return "", fmt.Errorf("the %s format cannot hold the value of %s, %q", formName, name, e[name])
		}
		text.WriteString(line + "\n")
	}
	return text.String(), nil
}

func shellLine(name, value string) (string, bool) {
	switch {
	case value == "":
		return "unset " + name, true
	case plainValue().MatchString(value):
		return "export " + name + "=" + value, true
	}
	return "export " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'", true
}

func powerShellLine(name, value string) (string, bool) {
	if value == "" {
		return "$env:" + name + " = $null", true
	}
	return "$env:" + name + " = '" + powerShellQuotes.Replace(value) + "'", true
}

// dotenvLine quotes only where it must: docker run --env-file keeps quotes as
// part of the value. The dialects share no way to escape a quote.
func dotenvLine(name, value string) (string, bool) {
	if plainValue().MatchString(value) {
		return name + "=" + value, true
	}
	return name + "='" + value + "'", !strings.ContainsAny(value, "'\r\n")
}

// githubLine writes for $GITHUB_ENV, which takes the rest of a line as it is.
func githubLine(name, value string) (string, bool) {
	if !strings.ContainsAny(value, "\r\n") {
		return name + "=" + value, true
	}
	end := "END"
	for strings.Contains(value, end) {
		end += "_"
	}
	return name + "<<" + end + "\n" + value + "\n" + end, true
}
