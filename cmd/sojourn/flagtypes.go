package main

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sojourn/sojourn/usage"
)

// count is a flag for a whole number of 1 or more, which may be written 1e6 or 10_000.
type count int

func (c *count) Set(text string) error {
	n, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
	if err != nil || n < 1 || n > 1e15 || n != math.Trunc(n) {
		return errors.New("it must be a whole number of 1 or more")
	}
	*c = count(n)
	return nil
}

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (*count) Type() string     { return "N" }

// probability is a flag for a number between 0 and 1, which may be written 99.9%.
type probability float64

func (p *probability) Set(text string) error {
	w, err := usage.ParseWeight(text)
	if err != nil || w.Value <= 0 || w.Value >= 1 {
		return errors.New("it must be above 0 and below 1, as in 0.99 or 99%")
	}
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(w.Value, 'g', 15, 64), 64) // 99.9/100 is not quite 0.999.
	*p = probability(min(rounded, math.Nextafter(1, 0)))
	return err
}

func (p *probability) String() string { return strconv.FormatFloat(float64(*p), 'g', -1, 64) }
func (*probability) Type() string     { return "P" }

// duration is a flag for a time above 0.
type duration time.Duration

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil || parsed <= 0 {
		return errors.New("it must be a time with its unit, as in 500ms, 30s or 2h")
	}
	*d = duration(parsed)
	return nil
}

func (d *duration) String() string {
	if *d == 0 {
		return "0"
	}
	return time.Duration(*d).String()
}

func (*duration) Type() string { return "TIME" }
