package jsontree

import "unicode/utf8"

// String returns compact JSON. An absent value prints as null.
func (v Value) String() string { return string(v.Append(nil)) }

// MarshalJSON lets a Value stand in a struct given to encoding/json.
func (v Value) MarshalJSON() ([]byte, error) { return v.Append(nil), nil }

// UnmarshalJSON lets a Value stand in a struct filled by encoding/json.
func (v *Value) UnmarshalJSON(text []byte) (err error) {
	*v, err = ParseOwn(text)
	return err
}

// Append appends compact JSON to out.
func (v Value) Append(out []byte) []byte {
	switch v.Kind {
	case Bool, Number:
		return append(out, v.Text...)
	case String:
		return AppendString(out, v.Text)
	case Array:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.Append(out)
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for i, m := range v.Members {
			if i > 0 {
				out = append(out, ',')
			}
			out = m.Value.Append(append(AppendString(out, m.Key), ':'))
		}
		return append(out, '}')
	default:
		return append(out, "null"...)
	}
}

// plain marks the bytes that stand for themselves in a string. Angle brackets
// do not, as in Google's answers, so that JSON can never be sniffed as HTML.
var plain = func() (table [256]bool) {
	for c := ' '; c < utf8.RuneSelf; c++ {
		table[c] = c != '"' && c != '\\' && c != '<' && c != '>'
	}
	return table
}()

// AppendString appends text as a JSON string.
func AppendString[T string | []byte](out []byte, text T) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && plain[text[i]] {
			i++
		}
		out = append(out, text[start:i]...)
		if i == len(text) {
			break
		}
		c, size := text[i], 1
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, '\\', 'n')
		case c < utf8.RuneSelf:
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			var r rune
			r, size = utf8.DecodeRuneInString(string(text[i:min(i+utf8.UTFMax, len(text))]))
			out = utf8.AppendRune(out, r)
		}
		i += size
	}
	return append(out, '"')
}
