package executor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sojourn/sojourn/internal/value"
	"github.com/sojourn/sojourn/reliability"
	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Replay runs a recorded case again, or what it was shrunk to, after any cases
// that it only fails after. The generator must be as the record's header has it.
func Replay(ctx context.Context, config Config, recalled *reliability.Recalled, shrunk bool) (*reliability.Replay, error) {
	c := recalled.Case
	result := &reliability.Replay{Case: c.Number, Shrunk: shrunk, Recorded: c.Verdict}
	if d := recalled.Diagnosed; shrunk && (d == nil || d.Shrunk == nil) {
		return nil, fmt.Errorf("case %d was not shrunk, as only the first of each failure is; leave out --shrunk", c.Number)
	} else if shrunk {
		c.Tape, c.Path = d.Tape, d.ShrunkPath
	}
	var plays []play
	masked := false
	for _, c := range append(recalled.Before, c) {
		p := play{CaseID: c.ID()}
		if c.Tape == nil && (c.Origin != reliability.Random || recalled.Header.Generator != walk.GeneratorVersion) {
			return nil, fmt.Errorf("the record lacks the choices of case %d, or another version of Sojourn drew them; run the cases anew", c.Number)
		} else if c.Tape != nil {
			if err := json.Unmarshal(c.Tape, &p.script); err != nil {
				return nil, fmt.Errorf("the record of case %d is damaged: %w", c.Number, err)
			}
		}
		masked = dropMasked(p.script) || masked
		plays = append(plays, p)
	}
	if err := config.complete(); err != nil {
		return nil, err
	}
	b := newBench(ctx, config)
	if b == nil {
		return nil, errors.New("these cases cannot be replayed")
	}
	defer b.close()
	o := b.runInTurn(plays...)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	(&attachments{folder: config.Folder}).save(o.Trace, o.files)
	result.Verdict, result.Problem, result.Trace = o.Verdict, o.Problem, o.Trace
	if result.Diverged = divergence(config.Generator.Chain.Outline, c.Path, o.Path); result.Diverged != "" {
		result.Verdict = max(result.Verdict, reliability.Inconclusive)
	}
	if len(plays) > 1 {
		result.Notes = append(result.Notes, fmt.Sprintf("It failed only after other cases, so those were run first: %d in all.", len(plays)-1))
	}
	if masked {
		result.Notes = append(result.Notes, "The suite gave a secret input, which the record does not hold; the model's was sent instead.")
	}
	return result, nil
}

// dropMasked leaves to the model the inputs that a record has masked, and reports whether there were any.
func dropMasked(script walk.Script) (dropped bool) {
	for _, frame := range script {
		maps.DeleteFunc(frame.Preset, func(_ string, fixed any) bool {
			_, option := fixed.(usage.Option)
			masked := !option && strings.Contains(value.JSON(fixed), usage.Masked)
			dropped = dropped || masked
			return masked
		})
	}
	return dropped
}

func divergence(o *usage.Outline, recorded, taken []int32) string {
	for i := range min(len(recorded), len(taken)) {
		if recorded[i] != taken[i] {
			return fmt.Sprintf("at step %d it took %s, where the record has %s", o.Steps(taken[:i])+1, o.Describe(taken[i]), o.Describe(recorded[i]))
		}
	}
	return ""
}
