package restjson

import (
	"encoding/base64"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/emulator/emulator/internal/wire/jsontree"
	"github.com/emulator/emulator/internal/wire/schema"
)

// parseScalar fills a chunk's value. Numbers and booleans may be quoted, since
// that is how they arrive in a query; a string must be one.
func parseScalar(kind protoreflect.Kind, value jsontree.Value, chunk *schema.Chunk) (ok bool) {
	if value.Kind >= jsontree.Array {
		return false
	}
	switch kind {
	case protoreflect.StringKind:
		chunk.Bytes = []byte(value.Text)
		return value.Kind == jsontree.String && utf8.ValidString(value.Text)
	case protoreflect.BytesKind:
		var err error
		standard := strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(value.Text)
		chunk.Bytes, err = base64.RawStdEncoding.DecodeString(standard)
		return value.Kind == jsontree.String && err == nil
	case protoreflect.BoolKind:
		flag, err := strconv.ParseBool(value.Text)
		if flag {
			chunk.Bits = 1
		}
		return value.Kind != jsontree.Number && err == nil
	case protoreflect.FloatKind:
		f, err := strconv.ParseFloat(value.Text, 32)
		chunk.Bits = uint64(math.Float32bits(float32(f)))
		return err == nil
	case protoreflect.DoubleKind:
		f, err := strconv.ParseFloat(value.Text, 64)
		chunk.Bits = math.Float64bits(f)
		return err == nil
	default:
		chunk.Bits, ok = parseInteger(kind, value.Text)
		return ok
	}
}

func parseInteger(kind protoreflect.Kind, text string) (uint64, bool) {
	if strings.ContainsAny(text, ".eE") { // 2.0 and 1e3 are whole numbers too
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(f, 'f', -1, 64)
		}
	}
	size := 64
	if kind == protoreflect.Int32Kind || kind == protoreflect.Uint32Kind {
		size = 32
	}
	if kind == protoreflect.Uint32Kind || kind == protoreflect.Uint64Kind {
		n, err := strconv.ParseUint(text, 10, size)
		return n, err == nil
	}
	n, err := strconv.ParseInt(text, 10, size)
	return uint64(n), err == nil
}

// enumValue finds a value by number or by name. Like Google it takes a name in
// lower case or with hyphens.
func enumValue(enum *schema.Enum, value jsontree.Value) (schema.EnumValue, bool) {
	if found, ok := enum.Named(strings.ToUpper(strings.ReplaceAll(value.Text, "-", "_"))); ok {
		return found, true
	}
	number, err := strconv.ParseInt(value.Text, 10, 32)
	if err != nil {
		return enum.Named(value.Text)
	}
	// Enums are open, so a number needs no name; but our own numbers stay private.
	found, _ := enum.Numbered(int32(number))
	return schema.EnumValue{Number: int32(number)}, !found.Added || number == 0
}

// mayBeNewer tells an enum value that we lack from text that no version could have.
func mayBeNewer(value jsontree.Value) bool {
	return value.Kind == jsontree.String && strings.Trim(strings.ToUpper(value.Text), "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == ""
}

func appendScalar(out []byte, kind protoreflect.Kind, chunk schema.Chunk) []byte {
	switch kind {
	case protoreflect.StringKind:
		return jsontree.AppendString(out, chunk.Bytes)
	case protoreflect.BytesKind:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), chunk.Bytes), '"')
	case protoreflect.BoolKind:
		return strconv.AppendBool(out, chunk.Bits != 0)
	case protoreflect.FloatKind:
		return appendFloat(out, float64(math.Float32frombits(uint32(chunk.Bits))), 32)
	case protoreflect.DoubleKind:
		return appendFloat(out, math.Float64frombits(chunk.Bits), 64)
	case protoreflect.Int64Kind:
		return append(strconv.AppendInt(append(out, '"'), int64(chunk.Bits), 10), '"')
	case protoreflect.Uint64Kind:
		return append(strconv.AppendUint(append(out, '"'), chunk.Bits, 10), '"')
	case protoreflect.Uint32Kind:
		return strconv.AppendUint(out, uint64(uint32(chunk.Bits)), 10)
	default:
		return strconv.AppendInt(out, int64(int32(chunk.Bits)), 10)
	}
}

func appendFloat(out []byte, f float64, size int) []byte {
	switch magnitude := math.Abs(f); {
	case math.IsNaN(f):
		return append(out, `"NaN"`...)
	case math.IsInf(f, 1):
		return append(out, `"Infinity"`...)
	case math.IsInf(f, -1):
		return append(out, `"-Infinity"`...)
	case magnitude != 0 && (magnitude < 1e-6 || magnitude >= 1e21):
		return strconv.AppendFloat(out, f, 'e', -1, size)
	default:
		return strconv.AppendFloat(out, f, 'f', -1, size)
	}
}
