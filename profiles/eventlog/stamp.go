package eventlog

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The years whose nanoseconds from 1970 fit in 64 bits.
const firstYear, lastYear = 1678, 2261

// calendarDate is a date as it was written.
type calendarDate struct {
	year, month, day int
	swappable        bool // the month and the day could be the other way round
	shortYear        bool
}

func (s *calendarDate) midnight() (int64, bool) {
	if s.year < firstYear || s.year > lastYear || s.month < 1 || s.month > 12 {
		return 0, false
	}
	date := time.Date(s.year, time.Month(s.month), s.day, 0, 0, 0, 0, time.UTC)
	return date.UnixNano(), s.day >= 1 && (s.day <= 28 || date.Day() == s.day)
}

// scanner is the rest of a text.
type scanner struct{ rest string }

func isDigit(c byte) bool  { return c-'0' <= 9 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

func (s *scanner) number(most int) (n, width int) {
	for ; width < min(most, len(s.rest)) && isDigit(s.rest[width]); width++ {
		n = 10*n + int(s.rest[width]-'0')
	}
	s.rest = s.rest[width:]
	return n, width
}

// skip passes one character, if it is among those given.
func (s *scanner) skip(among string) bool {
	for i := 0; i < len(among) && s.rest != ""; i++ {
		if s.rest[0] == among[i] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

func (s *scanner) word() (word string) {
	n := 0
	for n < len(s.rest) && isLetter(s.rest[n]) {
		n++
	}
	word, s.rest = s.rest[:n], s.rest[n:]
	return word
}

// fraction reads the digits after a decimal mark, as billionths.
func (s *scanner) fraction() int {
	if !s.skip(".,") {
		return 0
	}
	n, width := s.number(9)
	s.number(18)
	return n * int(math.Pow10(9-width))
}

// scanClock reads all that follows a date.
func scanClock(text string) (time.Duration, bool) {
	if text == "" {
		return 0, true
	}
	s := scanner{text}
	if s.skip("T :,_t"); s.rest != "" && s.rest[0] == ' ' {
		s.rest = strings.TrimLeft(s.rest, " ")
	}
	return s.clock()
}

// date reads the usual forms, with fields of any width. Package time would need
// a layout for each, and cannot leave the order of day and month open.
func (s *scanner) date() (st calendarDate, ok bool) {
	var n, width [3]int
	named := -1
	if after := *s; isWeekday(after.word()) {
		s.rest = strings.TrimLeft(after.rest, ", ")
	}
	for i := range n {
		if n[i], width[i] = s.number(4); width[i] == 0 {
			if n[i] = monthNamed(s.word()); n[i] == 0 || named >= 0 {
				return st, false
			}
			named = i
		}
		if i == 0 && width[0] == 4 && s.rest != "" && isDigit(s.rest[0]) {
			return s.compactDate(n[0])
		}
		if i < 2 && !s.skip("-/., ") {
			return st, false
		} else if i < 2 {
			s.skip(" ")
		}
	}
	switch {
	case named == 2:
		return st, false
	case width[0] == 4:
		return calendarDate{year: n[0], month: n[1], day: n[2]}, true
	case width[2] == 2 && !strings.HasPrefix(s.rest, ":"): // As package time does. In Jan 2 15:04, 15 is no year.
		n[2] = 1969 + (n[2]+31)%100
	}
	if named == 1 {
		n[0], n[1] = n[1], n[0]
	}
	return calendarDate{year: n[2], month: n[0], day: n[1], swappable: named < 0, shortYear: width[2] == 2}, n[2] >= 100
}

// compactDate reads the rest of 20240102, which a time can follow at once. The
// lengths tell it from a count of seconds or milliseconds.
func (s *scanner) compactDate(year int) (st calendarDate, ok bool) {
	digits := len(s.rest) - len(strings.TrimLeft(s.rest, "0123456789"))
	st.year = year
	st.month, _ = s.number(2)
	st.day, _ = s.number(2)
	_, ok = st.midnight()
	return st, ok && year >= 1970 && year < 2100 && (digits == 4 || digits == 8 || digits == 10)
}

// clock reads a time of day and its zone, to the end of the text, as the time from midnight in UTC.
func (s *scanner) clock() (time.Duration, bool) {
	hour, width := s.number(2)
	s.skip(":.")
	minute, minuteWidth := s.number(2)
	second, nanos := 0, 0
	if s.skip(":") || len(s.rest) > 2 && isDigit(s.rest[2]) && s.skip(".") || s.rest != "" && isDigit(s.rest[0]) {
		second, _ = s.number(2)
		nanos = s.fraction()
	}
	east, ok := 0, width > 0 && minuteWidth > 0 && hour <= 24 && minute < 60 && second <= 60
	if s.rest != "" && s.rest != "Z" && ok {
		hour, east, ok = s.suffix(hour)
	}
	return time.Duration((hour*60+minute-east)*60+second)*time.Second + time.Duration(nanos), ok
}

// suffix reads AM or PM, and a zone, which it returns as minutes east of UTC.
func (s *scanner) suffix(hour int) (hour24, east int, ok bool) {
	s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	word := strings.ToUpper(s.word())
	if word == "AM" || word == "PM" {
		if hour > 12 {
			return 0, 0, false
		} else if hour %= 12; word == "PM" {
			hour += 12
		}
		s.skip(" ")
		word = s.word()
	}
	hours, known := zoneHours(word)
	s.skip(" ")
	west := s.skip("-")
	if !west && !s.skip("+") {
		return hour, 60 * hours, s.rest == "" && (known || len(word) > 2 && len(word) < 6 && word[len(word)-1] == 'T')
	}
	hours, width := s.number(2)
	s.skip(":")
	minutes, _ := s.number(2)
	if east = 60*hours + minutes; west {
		east = -east
	}
	return hour, east, width > 0 && hours < 24 && (s.rest == "" || s.rest[0] == ' ' || s.rest[0] == '[') // A zone's name can follow.
}

// zoneHours knows the zones whose names change in summer. One name throughout
// a log moves all its times alike, so it need not be known.
func zoneHours(name string) (hours int, known bool) {
	switch name {
	case "", "Z", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "BST", "WEST":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST":
		return 3, true
	case "AEST":
		return 10, true
	case "AEDT":
		return 11, true
	case "EDT":
		return -4, true
	case "EST", "CDT":
		return -5, true
	case "CST", "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func isWeekday(word string) bool {
	for d := time.Sunday; d <= time.Saturday && word != ""; d++ {
		if abbreviates(word, d.String()) {
			return true
		}
	}
	return false
}

func monthNamed(word string) int {
	for m := time.January; m <= time.December; m++ {
		if abbreviates(word, m.String()) {
			return int(m)
		}
	}
	return 0
}

func namesMonth(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if monthNamed(word) > 0 {
			return true
		}
	}
	return false
}

// scanNumber reads a count from 1970, whose size tells its unit. A small one
// is read as seconds, but may count anything.
func scanNumber(text string) (nanos int64, small, ok bool) {
	// A spreadsheet's 1.70E+12 has lost the digits that matter.
	if e := strings.IndexAny(text, "eE"); e > 10 {
		if f, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(f, 'f', -1, 64)
		}
	}
	s := scanner{text}
	n, width := s.number(19)
	fraction := s.fraction()
	unit := 1
	for limit := int(1e17); unit < 1e9 && n < limit; limit /= 1000 {
		unit *= 1000
	}
	if width == 0 || s.rest != "" || n < 0 || width == 19 && text[0] == '9' || n >= math.MaxInt64/unit {
		return 0, false, false
	}
	return int64(n*unit + fraction/(1e9/unit)), n < 1e8, true
}

func isTimeOfDay(text string) bool { return len(text) > 3 && (text[1] == ':' || text[2] == ':') }
