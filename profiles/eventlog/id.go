package eventlog

// idIn returns the id in a cell: none where an export says that there is no value
// (but NA can be one), and 7 for the 7.0 that a spreadsheet or a data frame makes of it.
func idIn(cell string) string {
	switch cell {
	case "", "-", `\N`, "NULL", "null", "(null)", "None", "NaN", "nan", "N/A", "n/a", "#N/A", "undefined", "(not set)":
		return ""
	}
	s := scanner{cell}
	if _, width := s.number(18); width > 0 && s.skip(".,") && (s.rest == "0" || s.rest == "00") {
		return cell[:width]
	}
	return cell
}

// isRounded reports whether an id is a long number of which only the first digits are left.
func isRounded(id string) bool {
	mark := len(id) - len("E+15")
	if mark < 1 || id[mark+1] != '+' || id[mark]|0x20 != 'e' {
		return false
	}
	mantissa, exponent := scanner{id[:mark]}, scanner{id[mark+2:]}
	_, units := mantissa.number(1)
	mantissa.fraction()
	power, _ := exponent.number(2)
	return units == 1 && mantissa.rest == "" && max(mark-2, 0) < power
}
