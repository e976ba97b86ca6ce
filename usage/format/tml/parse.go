package tml

// attachments is what a model, a state and an arc can each have: constraints before it, and labels after its name.
type attachments struct {
	constraints []constraint
	labels      map[string]any
}

// constraint is the place of a constraint's text. It is evaluated once its scope is known.
type constraint struct {
	key        string
	begin, end int
}

type modelSyntax struct {
	attachments
	name, source, sink token
	states             []stateSyntax
}

type stateSyntax struct {
	attachments
	name token
	arcs []arcSyntax
}

type arcSyntax struct {
	attachments
	stimulus token
	include  token   // the included model's name, if any
	entry    []token // the stimuli that lead to where it is entered
	cases    []selection
	target   token // with select, the default, if any
}

type selection struct{ stimulus, target token }

type parser struct {
	cursor
	this, after token
}

func parse(s *source) *modelSyntax {
	p := parser{cursor: cursor{s, 0, len(s.text)}}
	p.take()
	p.take()
	m := &modelSyntax{source: token{text: "Enter"}, sink: token{text: "Exit"}}
	if m.constraints = p.constraints(); !p.takeWord("model") || p.this.kind != identifier {
		p.errorf(p.this.offset, "a TML file begins with the word model and a name of letters, digits and _")
		return m
	}
	m.name, m.labels = p.take(), p.labels()
	for {
		constraints := p.constraints()
		switch {
		case p.this.kind == stimulus && len(m.states) > 0:
			state := &m.states[len(m.states)-1]
			state.arcs = append(state.arcs, p.arc(constraints))
		case p.this.kind == stateName || p.isWord("source") || p.isWord("sink"):
			m.states = append(m.states, p.state(m, constraints))
		case p.this.kind == endOfFile || p.isWord("end"):
			p.finish(constraints)
			return m
		default:
			p.errorf(p.this.offset, `expected a state as [Name], an arc as "stimulus" [Target] within a state, or end`)
			for p.take(); p.this.kind == identifier && !p.isWord("end") || p.this.kind == dot || p.this.kind == labelText; {
				p.take()
			}
		}
	}
}

func (p *parser) take() token {
	taken := p.this
	p.this, p.after = p.after, p.next()
	return taken
}

func (p *parser) isWord(word string) bool { return p.this.kind == identifier && p.this.text == word }

func (p *parser) takeWord(word string) bool {
	is := p.isWord(word)
	if is {
		p.take()
	}
	return is
}

func (p *parser) finish(constraints []constraint) {
	if len(constraints) > 0 {
		p.errorf(constraints[0].begin-2, "nothing follows this constraint; a constraint goes before its state or arc")
	}
	if !p.takeWord("end") {
		p.errorf(p.this.offset, "the model is not closed; finish it with the word end")
	} else if p.this.kind != endOfFile {
		p.errorf(p.this.offset, "there is more after the model's end; a file has one model")
	}
}

func (p *parser) constraints() (all []constraint) {
	for {
		name := ""
		if p.this.kind == key && p.after.kind == constraintText {
			name = p.take().text
		} else if p.this.kind != constraintText {
			return all
		}
		if name == "default" {
			name = ""
		}
		t := p.take()
		all = append(all, constraint{name, t.offset + 2, t.offset + 2 + len(t.text)})
	}
}

func (p *parser) labels() (labels map[string]any) {
	for p.this.kind == labelText || p.this.kind == key && p.after.kind == labelText {
		name := p.this
		if name.kind == labelText {
			p.errorf(name.offset, "a label needs a key, as in script:{$ ... $}")
		} else if p.take(); labels[name.text] != nil {
			p.errorf(name.offset, "the label %s is given twice; keep one", name.text)
		}
		var text []byte
		for p.this.kind == labelText {
			text = append(text, p.take().text...)
		}
		if labels == nil {
			labels = map[string]any{}
		}
		labels[name.text] = string(text)
	}
	return labels
}

func (p *parser) state(m *modelSyntax, constraints []constraint) stateSyntax {
	var roles []*token
	for p.isWord("source") || p.isWord("sink") {
		role := &m.source
		if p.this.text == "sink" {
			role = &m.sink
		}
		if word := p.take(); role.kind == stateName {
			p.errorf(word.offset, "the model has a %s already, [%s]; it can have only one", word.text, role.text)
		}
		roles, constraints = append(roles, role), append(constraints, p.constraints()...)
	}
	state := stateSyntax{name: p.stateName("a state's name")}
	for _, role := range roles {
		*role = state.name
	}
	state.attachments = attachments{constraints, p.labels()}
	return state
}

func (p *parser) stateName(what string) token {
	if p.this.kind != stateName {
		p.errorf(p.this.offset, "expected %s, in square brackets", what)
		return token{}
	}
	return p.take()
}

func (p *parser) arc(constraints []constraint) arcSyntax {
	arc := arcSyntax{stimulus: p.take()}
	arc.attachments = attachments{constraints, p.labels()}
	if p.this.kind == identifier && !p.isWord("end") {
		arc.include = p.take()
		for p.this.kind == dot && p.after.kind == stimulus {
			p.take()
			arc.entry = append(arc.entry, p.take())
		}
		if opening := p.this; p.takeWord("select") {
			p.selector(&arc, opening)
			return arc
		}
	}
	if p.this.kind == constraintText && p.after.kind == stateName {
		p.errorf(p.take().offset, "a constraint goes before its stimulus, not after")
	}
	arc.target = p.stateName("the state that the arc leads to")
	return arc
}

func (p *parser) selector(arc *arcSyntax, opening token) {
	for p.this.kind == stimulus || p.isWord("default") {
		on, target := p.take(), p.stateName("the state to return to")
		if on.kind == stimulus {
			arc.cases = append(arc.cases, selection{on, target})
		} else if arc.target.kind == stateName {
			p.errorf(on.offset, "the select has a default already; keep one")
		} else {
			arc.target = target
		}
	}
	if !p.takeWord("end") || arc.cases == nil && arc.target.kind != stateName {
		p.errorf(opening.offset, `a select is one or more of "stimulus" [State] or default [State], and then end`)
	}
}
