package usage

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Weight is how often an arc is taken, relative to the others of its state.
// The zero Weight is none.
type Weight struct {
	Value float64
	Form  WeightForm
}

// WeightForm is how a weight was written.
type WeightForm uint8

// The forms of a weight.
const (
	NoWeight WeightForm = iota
	Relative
	Percent // Value is the fraction; the state's weights must add up to 1
	Rest    // an equal share of what the others leave of 1
)

// Weigh returns a relative weight.
func Weigh(value float64) Weight { return Weight{value, Relative} }

// ParseWeight reads 7, 0.7, 70%, 1/3 or rest.
func ParseWeight(text string) (Weight, error) {
	text = strings.TrimSpace(text)
	if strings.EqualFold(text, "rest") {
		return Weight{Form: Rest}, nil
	}
	above, below, form := text, "1", Relative
	if digits, ok := strings.CutSuffix(text, "%"); ok {
		above, below, form = digits, "100", Percent
	} else if a, b, ok := strings.Cut(text, "/"); ok {
		above, below = a, b
	}
	a, errA := strconv.ParseFloat(strings.TrimSpace(above), 64)
	b, errB := strconv.ParseFloat(strings.TrimSpace(below), 64)
	if errA != nil || errB != nil {
		return Weight{}, fmt.Errorf("%q is not a weight; write a number such as 7, 0.7, 70%% or 1/3, or rest", text)
	}
	if !validWeight(a / b) {
		return Weight{}, fmt.Errorf("the weight %s is not a finite number of 0 or more", text)
	}
	return Weight{a / b, form}, nil
}

func validWeight(w float64) bool { return w >= 0 && !math.IsInf(w, 0) }

// String returns the weight as [ParseWeight] reads it.
func (w Weight) String() string {
	switch w.Form {
	case NoWeight:
		return ""
	case Rest:
		return "rest"
	case Percent:
		// The shortest digits that give the same value again.
		for digits := 1; digits <= 17; digits++ {
			if percent, _ := strconv.ParseFloat(strconv.FormatFloat(w.Value*100, 'g', digits, 64), 64); percent/100 == w.Value {
				return strconv.FormatFloat(percent, 'f', -1, 64) + "%"
			}
		}
	}
	return strconv.FormatFloat(w.Value, 'g', -1, 64)
}

// MarshalText implements [encoding.TextMarshaler].
func (w Weight) MarshalText() ([]byte, error) { return []byte(w.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (w *Weight) UnmarshalText(text []byte) (err error) {
	*w, err = ParseWeight(string(text))
	return err
}

// Shares turns the weights of one choice into probabilities, which it appends
// to dst. They are all 0 if the weights are. If the weights are wrong, the
// error completes "the weights of ...", and the shares are equal.
func Shares(dst []float64, weights []Weight) ([]float64, error) {
	var count [Rest + 1]int
	sum, valid := 0.0, true
	for _, w := range weights {
		count[w.Form]++
		sum += w.Value
		valid = valid && validWeight(w.Value)
	}
	const slack = 1e-9
	var err error
	switch {
	case count[NoWeight] > 0 && count[NoWeight] < len(weights):
		err = errors.New("are given for some and not for others; give each a weight, or none")
	case !valid || !validWeight(sum):
		err = errors.New("must be finite numbers of 0 or more")
	case count[Rest] > 0 && sum > 1+slack:
		err = fmt.Errorf("add up to %.6g, which leaves nothing of 1 for rest; use fractions or percentages beside rest", sum)
	case count[Rest] == 0 && count[Percent] > 0 && math.Abs(sum-1) > slack:
		err = fmt.Errorf("add up to %.6g%%, not 100%%; mend them, or write rest for one", sum*100)
	}
	rest := 0.0
	if count[Rest] > 0 && sum < 1-1e-15 {
		rest, sum = (1-sum)/float64(count[Rest]), 1
	}
	for _, w := range weights {
		switch {
		case err != nil || w.Form == NoWeight:
			dst = append(dst, 1/float64(len(weights)))
		case w.Form == Rest || sum == 0:
			dst = append(dst, rest)
		default:
			dst = append(dst, w.Value/sum)
		}
	}
	return dst, err
}
