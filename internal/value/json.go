package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

// Lenient lets JSON through that other languages' libraries write and accept.
// With it, a time.Duration is a number of nanoseconds.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsonv1.FormatDurationAsNano(true))

// goValues marshals as encoding/json does, except that a nil slice is an empty list.
var goValues = json.JoinOptions(jsonv1.DefaultOptionsV1(), json.FormatNilSliceAsNull(false), json.FormatNilMapAsNull(false),
	json.WithMarshalers(json.MarshalFunc(func(p Placeholder) ([]byte, error) { return Append(nil, p), nil })))

// Parse reads one JSON value. Integers stay integers.
func Parse(text []byte) (any, error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), Lenient)
	v, err := Decode(decoder)
	if err != nil {
		return nil, err
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return v, nil
}

// Decode reads the decoder's next value. Integers stay integers.
func Decode(decoder *jsontext.Decoder) (any, error) {
	if decoder.PeekKind() == '0' {
		digits, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		return number(digits)
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		list := []any{}
		for decoder.PeekKind() != ']' {
			item, err := Decode(decoder)
			if err != nil {
				return nil, err
			}
			list = append(list, item)
		}
		_, err = decoder.ReadToken()
		return list, err
	case '{':
		fields := map[string]any{}
		for decoder.PeekKind() != '}' {
			token, err := decoder.ReadToken()
			if err != nil {
				return nil, err
			}
			key := token.String()
			if fields[key], err = Decode(decoder); err != nil {
				return nil, err
			}
		}
		_, err = decoder.ReadToken()
		return fields, err
	}
	return nil, nil
}

func number(digits []byte) (any, error) {
	if bytes.ContainsAny(digits, ".eE") {
		return strconv.ParseFloat(string(digits), 64)
	}
	if n, err := strconv.Atoi(string(digits)); err == nil {
		return n, nil
	}
	return BigInt(digits), nil
}

// JSON returns v as JSON.
func JSON(v any) string { return string(Append(nil, v)) }

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // The only error is invalid UTF-8, which it replaces.
	return dst
}

// Append appends v as JSON, with keys sorted. A float stays a float when read
// again. What JSON cannot hold, such as NaN, becomes a string.
func Append(dst []byte, v any) []byte {
	switch x := v.(type) {
	case nil:
		return append(dst, "null"...)
	case bool:
		return strconv.AppendBool(dst, x)
	case int:
		return strconv.AppendInt(dst, int64(x), 10)
	case BigInt:
		return append(dst, x...)
	case string:
		return AppendString(dst, x)
	case float64:
		if math.IsNaN(x) || math.IsInf(x, 0) {
			break
		}
		if x == math.Trunc(x) && math.Abs(x) < 1e21 {
			return strconv.AppendFloat(dst, x, 'f', 1, 64)
		}
		return strconv.AppendFloat(dst, x, 'g', -1, 64)
	}
	if list, ok := List(v); ok {
		dst = append(dst, '[')
		for i, item := range list {
			if i > 0 {
				dst = append(dst, ',')
			}
			dst = Append(dst, item)
		}
		return append(dst, ']')
	}
	if fields, ok := Fields(v); ok {
		return appendFields(dst, fields)
	}
	return AppendString(dst, fmt.Sprint(v))
}

func appendFields(dst []byte, fields map[string]any) []byte {
	keys := make([]string, 0, 8) // On the stack for most maps.
	for key := range fields {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	dst = append(dst, '{')
	for i, key := range keys {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = Append(append(AppendString(dst, key), ':'), fields[key])
	}
	return append(dst, '}')
}
