package reliability

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/usage"
)

// Writer appends to a record, whole lines at a time. It belongs to one goroutine at a time.
type Writer struct {
	out     io.Writer
	pending []byte
	err     error
}

// NewWriter writes a record's header. It fills in the format, the version and the model's hash.
func NewWriter(out io.Writer, header *Header) (*Writer, error) {
	var model bytes.Buffer
	var err error
	if header.Hash, err = header.Model.Encode(&model); err != nil {
		return nil, fmt.Errorf("cannot record the model: %w", err)
	}
	header.Format, header.Version = recordFormat, RecordVersion
	masked := json.MarshalToFunc(func(encoder *jsontext.Encoder, _ *usage.Model) error { return encoder.WriteValue(model.Bytes()) })
	line, err := json.Marshal(header, value.Lenient, json.WithMarshalers(masked))
	if err != nil {
		return nil, fmt.Errorf("cannot record the model: %w", err)
	}
	w := &Writer{out: out, pending: append(line, '\n')}
	return w, w.Flush()
}

// AppendLine appends a case's line. Workers do this apart, and then take turns at [Writer.Write].
func (c *Case) AppendLine(dst []byte) ([]byte, error) {
	dst = strconv.AppendInt(append(dst, `{"case":`...), int64(c.Number), 10)
	dst = value.AppendString(append(dst, `,"origin":`...), string(c.Origin))
	dst = append(append(dst, `,"verdict":"`...), c.Verdict.String()...)
	dst = strconv.AppendInt(append(dst, `","duration_ns":`...), int64(c.Duration), 10)
	dst = strconv.AppendInt(append(dst, `,"steps":`...), int64(c.Steps), 10)
	dst = c.Path.appendJSON(append(dst, `,"path":`...))
	if len(c.Tape) > 0 {
		dst = append(append(dst, `,"tape":`...), c.Tape...)
	}
	if c.Weight == 0 && len(c.Marks) == 0 && c.Problem == nil && len(c.Trace) == 0 {
		return append(dst, "}\n"...), nil
	}
	rest := c.Details
	rest.Tape = nil
	details, err := json.Marshal(&rest, value.Lenient)
	if err != nil {
		return nil, fmt.Errorf("cannot record case %d: %w", c.Number, err)
	}
	details[0] = ','
	return append(append(dst, details...), '\n'), nil
}

// Write adds a case's line. Only quick passes wait for a Flush: a write for
// each would cost more than running them.
func (w *Writer) Write(c *Case, line []byte) error {
	const quick, mostPending = time.Millisecond, 64 << 10
	if w.pending = append(w.pending, line...); c.Verdict != Pass || c.Duration > quick || len(w.pending) > mostPending {
		return w.Flush()
	}
	return w.err
}

// Flush writes what is pending. After an error it writes nothing more, so that
// only the record's last line can be a broken one.
func (w *Writer) Flush() error {
	if len(w.pending) > 0 && w.err == nil {
		if _, err := w.out.Write(w.pending); err != nil {
			w.err = fmt.Errorf("cannot write the record, which keeps the cases before this: %w", err)
		}
	}
	w.pending = w.pending[:0]
	return w.err
}

// Finish writes the footer for a ledger that has stopped.
func (w *Writer) Finish(l *Ledger) error {
	return w.writeLine(footer{Stop: l.stop, Finished: l.run.random().frontier})
}

// Diagnosis writes a case's diagnosis. They follow the footer, so that the run is whole even if they are cut short.
func (w *Writer) Diagnosis(d *Diagnosed) error {
	return w.writeLine(map[string]*Diagnosed{"diagnosis": d})
}

func (w *Writer) writeLine(entry any) error {
	line, err := json.Marshal(entry, value.Lenient)
	if err != nil {
		return err
	}
	w.pending = append(append(w.pending, line...), '\n')
	return w.Flush()
}
