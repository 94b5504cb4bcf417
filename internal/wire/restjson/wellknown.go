package restjson

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emulator/emulator/internal/support/lazy"
	"github.com/emulator/emulator/internal/wire/schema"
)

const anyName = "google.protobuf.Any"

// textForm is a message that JSON writes as a string.
type textForm struct {
	parse func(text string) (wire []byte, problem string)
	print func(wire []byte) string
}

var textForms = map[string]textForm{
	"google.protobuf.Duration":  {parseDuration, printDuration},
	"google.protobuf.Timestamp": {parseTimestamp, printTimestamp},
	"google.protobuf.FieldMask": {parseMask, printMask},
}

func isWrapper(typ *schema.Message) bool {
	return len(typ.Fields) == 1 && strings.HasPrefix(typ.Name, "google.protobuf.") && strings.HasSuffix(typ.Name, "Value")
}

// IsScalar reports whether JSON writes a message type as a single value.
func IsScalar(typ *schema.Message) bool { return isWrapper(typ) || textForms[typ.Name].parse != nil }

var durationSyntax = lazy.Regexp(`^(-?)(\d{1,12})(?:\.(\d{1,9}))?s$`)

func parseDuration(text string) ([]byte, string) {
	if !strings.HasSuffix(text, "s") {
		return nil, "Illegal duration format; duration must end with 's'"
	}
	parts := durationSyntax().FindStringSubmatch(text)
	if parts == nil {
		return nil, "Invalid duration format, failed to parse seconds"
	}
	seconds, _ := strconv.ParseInt(parts[1]+parts[2], 10, 64)
	nanos, _ := strconv.ParseInt(parts[1]+(parts[3] + "000000000")[:9], 10, 32)
	duration := &durationpb.Duration{Seconds: seconds, Nanos: int32(nanos)}
	if !duration.IsValid() {
		return nil, "Duration value exceeds limits"
	}
	return schema.Marshal(duration), ""
}

func printDuration(wire []byte) string {
	first, second := schema.Pair(wire)
	seconds, nanos, sign := int64(first.Bits), int64(int32(second.Bits)), ""
	if seconds < 0 || nanos < 0 {
		seconds, nanos, sign = -seconds, -nanos, "-"
	}
	return sign + strconv.FormatInt(seconds, 10) + fraction(nanos) + "s"
}

// fraction prints nanoseconds as 0, 3, 6 or 9 digits.
func fraction(nanos int64) string {
	if nanos == 0 {
		return ""
	}
	digits := fmt.Sprintf(".%09d", nanos)
	if nanos >= 1e9 { // it must not pass for a valid fraction
		return digits + "!"
	}
	return strings.TrimSuffix(strings.TrimSuffix(digits, "000"), "000")
}

func parseTimestamp(text string) ([]byte, string) {
	t, err := time.Parse(time.RFC3339Nano, text)
	if err != nil || !timestamppb.New(t).IsValid() {
		return nil, "Illegal timestamp format; timestamps must end with 'Z' or have a valid timezone offset."
	}
	return schema.Marshal(timestamppb.New(t)), ""
}

func printTimestamp(wire []byte) string {
	seconds, nanos := schema.Pair(wire)
	whole := time.Unix(int64(seconds.Bits), 0).UTC().Format(time.RFC3339)
	return strings.TrimSuffix(whole, "Z") + fraction(int64(int32(nanos.Bits))) + "Z"
}

// parseMask takes paths in either case, where protojson refuses snake_case.
func parseMask(text string) ([]byte, string) {
	mask := &fieldmaskpb.FieldMask{}
	for path := range strings.SplitSeq(strings.ToValidUTF8(text, "?"), ",") {
		if path = strings.TrimSpace(path); path != "" {
			mask.Paths = append(mask.Paths, schema.SnakeCase(path))
		}
	}
	return schema.Marshal(mask), ""
}

func printMask(wire []byte) string {
	var paths []string
	for _, chunk := range schema.Split(nil, wire) {
		paths = append(paths, schema.CamelCase(string(chunk.Bytes)))
	}
	return strings.Join(paths, ",")
}
