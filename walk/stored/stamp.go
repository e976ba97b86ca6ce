package stored

import (
	"fmt"
	"io"

	"github.com/sojourn/sojourn/usage"
	"github.com/sojourn/sojourn/walk"
)

// Random is the strategy of cases that are drawn from the profile.
const Random = "random"

// Stamp is all that it takes to generate a suite again. Every line of a file
// has it, so that it outlives the deleting and sorting of any.
type Stamp struct {
	Strategy string `json:"strategy"`
	Cases    int    `json:"cases"` // 0 if the strategy could not tell beforehand
	Seed     uint64 `json:"seed,string"`
	Model    string `json:"model"` // its hash
	Profile  string `json:"profile"`
}

// NewStamp returns the stamp of a suite of a model.
func NewStamp(m *usage.Model, g *walk.Generator, strategy string, cases int) (Stamp, error) {
	hash, err := m.Encode(io.Discard)
	return Stamp{Strategy: strategy, Cases: cases, Seed: g.Seed, Model: hash, Profile: g.Chain.Profile}, err
}

// In a table a stamp is one cell, or a spreadsheet would round the seed.
const stampLayout = "strategy %q cases %d seed %d model %s profile %q"

func (s Stamp) String() string {
	return fmt.Sprintf(stampLayout, s.Strategy, s.Cases, s.Seed, s.Model, s.Profile)
}

// parseStamp returns the zero Stamp for a damaged one.
func parseStamp(text string) (s Stamp) {
	if _, err := fmt.Sscanf(text, stampLayout, &s.Strategy, &s.Cases, &s.Seed, &s.Model, &s.Profile); err != nil {
		return Stamp{}
	}
	return s
}
