package adapter

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/executor"
	"github.com/sojourn/sojourn/internal/value"
)

type reply struct {
	id, out, fail, trouble any
	end, pipeline          any // in the answer to hello
	op                     any // only in a request
	attach                 any
}

func (r *reply) field(quotedKey []byte) *any {
	switch string(quotedKey) {
	case `"id"`:
		return &r.id
	case `"out"`:
		return &r.out
	case `"fail"`:
		return &r.fail
	case `"error"`:
		return &r.trouble
	case `"op"`:
		return &r.op
	case `"attach"`:
		return &r.attach
	case `"end"`:
		return &r.end
	case `"pipeline"`:
		return &r.pipeline
	}
	return nil
}

// isEcho reports whether this is only a request printed again.
func (r *reply) isEcho() bool { return r.op != nil && r.out == nil && r.err() == nil }

// answers reports whether the reply has an id, which some languages write as 3.0.
func (r *reply) answers(id int) bool {
	number, _ := value.Number(r.id)
	return number == float64(id)
}

// said reports whether a field says anything. The empty text does: it is
// the message of many a failed assertion.
func said(field any) bool { return field != nil && field != false }

func (r *reply) err() error {
	describe := func(field any, key string) *executor.Error {
		if field == "" || field == true {
			return &executor.Error{Message: fmt.Sprintf("the adapter sent %q with no reason", key), Hint: "When all is well, leave that field out."}
		}
		return &executor.Error{Message: value.Text(field)}
	}
	switch {
	case said(r.fail):
		return describe(r.fail, "fail")
	case said(r.trouble):
		e := describe(r.trouble, "error")
		e.Inconclusive = true
		return e
	}
	return nil
}

// parser reads replies, with one decoder for all.
type parser struct {
	text    bytes.Buffer
	decoder jsontext.Decoder
	reply   reply
}

// parse returns a reply that is valid until the next, or why the text is no JSON object.
func (p *parser) parse(text []byte) (*reply, error) {
	p.text, p.reply = *bytes.NewBuffer(text), reply{}
	d, r := &p.decoder, &p.reply
	d.Reset(&p.text, value.Lenient)
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	for d.PeekKind() != '}' {
		key, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		if field := r.field(key); field == nil {
			err = d.SkipValue()
		} else {
			*field, err = value.Decode(d)
		}
		if err != nil {
			return nil, err
		}
	}
	if _, err := d.ReadToken(); err != nil || len(bytes.TrimSpace(text[d.InputOffset():])) > 0 {
		return nil, errors.New("more text follows the JSON object")
	}
	return r, nil
}
