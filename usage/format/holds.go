package format

// HoldsProfiles reports whether the format has room for more weights than the model's own.
func (o Output) HoldsProfiles() bool {
	w, _ := o.writer()
	return w.name == "yaml" || w.name == "json" || w.name == "tml"
}
