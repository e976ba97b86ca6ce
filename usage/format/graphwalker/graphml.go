package graphwalker

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/sojourn/sojourn/usage"
)

// ReadGraphML reads a model drawn in yEd, and names it after its file. Unless
// the text is no GraphML at all, what is wrong in it is left for [Join] to report.
func ReadGraphML(text []byte, name string) (*File, error) {
	f := &File{pos: usage.InFile(name).At(1, 1)}
	d := drawing{file: f.pos, keys: map[string]*dataKey{}}
	if err := d.read(text); err != nil {
		return nil, err
	}
	f.models = []*model{d.model(stem(name), &f.problems)}
	return f, nil
}

// drawing is the nodes and edges of a GraphML file, at any depth of groups.
type drawing struct {
	file   usage.Pos
	keys   map[string]*dataKey
	shapes []*shape
}

// dataKey declares a custom property.
type dataKey struct {
	name, of string
	fallback strings.Builder
}

// shape is a node or an edge.
type shape struct {
	element
	tag            string
	source, target string
	group          bool
	labels         []*label
	data           map[*dataKey]*strings.Builder
}

type label struct {
	strings.Builder
	pos usage.Pos
}

// frame is an open XML element: the shape or key that it is in, and where its text goes.
type frame struct {
	shape *shape
	key   *dataKey
	text  *strings.Builder
	label *label
}

func (d *drawing) read(text []byte) error {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // It is decoded already.
	stack, rooted := []frame{{}}, false
	for {
		pos, offset := d.file.At(decoder.InputPos()), decoder.InputOffset()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && rooted {
			return nil
		} else if errors.Is(err, io.EOF) {
			return usage.Errorf(d.file, "there is no <graphml> element; save the model from yEd as GraphML")
		} else if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return usage.Errorf(d.file.At(decoder.InputPos()), "this is not valid XML: %s", syntax.Msg)
		} else if err != nil {
			return usage.Errorf(pos, "this is not valid XML: %v", err)
		}
		switch top := stack[len(stack)-1]; token := token.(type) {
		case xml.StartElement:
			if len(stack) > maxDepth {
				return usage.Errorf(pos, "the file is nested past the limit of %d", maxDepth)
			}
			stack, rooted = append(stack, d.open(top, token, pos)), rooted || token.Name.Local == "graphml"
		case xml.EndElement:
			stack = stack[:len(stack)-1]
		case xml.CharData:
			if top.label != nil && top.label.Len() == 0 {
				if top.label.pos = pos; bytes.HasPrefix(text[offset:], []byte("<![CDATA[")) {
					top.label.pos = pos.After("<![CDATA[")
				}
			}
			if top.text != nil {
				top.text.Write(token)
			}
		case xml.Directive:
			if bytes.Contains(token, []byte("ENTITY")) {
				return usage.Errorf(pos, "the file declares XML entities, which are not expanded; write their text in place")
			}
		}
	}
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (d *drawing) open(parent frame, e xml.StartElement, pos usage.Pos) frame {
	f, s := frame{shape: parent.shape}, parent.shape
	switch tag := e.Name.Local; {
	case tag == "key" && attribute(e, "attr.name") != "":
		f.key = &dataKey{name: attribute(e, "attr.name"), of: attribute(e, "for")}
		d.keys[attribute(e, "id")] = f.key
	case tag == "default" && parent.key != nil:
		f.text = &parent.key.fallback
	case tag == "node" || tag == "edge":
		f.shape = &shape{element: element{id: attribute(e, "id"), pos: pos}, tag: tag, source: attribute(e, "source"), target: attribute(e, "target")}
		d.shapes = append(d.shapes, f.shape)
	case s == nil:
	case tag == "graph":
		s.group, f.shape = true, nil
	case tag == "data" && d.keys[attribute(e, "key")] != nil:
		if f.text = new(strings.Builder); s.data == nil {
			s.data = map[*dataKey]*strings.Builder{}
		}
		s.data[d.keys[attribute(e, "key")]] = f.text
	case tag == "Geometry":
		for _, axis := range []string{"x", "y"} {
			if x, err := strconv.ParseFloat(attribute(e, axis), 64); err == nil {
				s.set(axis, x)
			}
		}
	case tag == "UMLNoteNode":
		s.group = true // Like a group, it is for the reader's eye alone.
	case tag == "NodeLabel" || tag == "EdgeLabel":
		f.label = &label{pos: pos}
		f.text, s.labels = &f.label.Builder, append(s.labels, f.label)
	}
	return f
}

func (d *drawing) addProperties(s *shape) {
	for _, key := range d.keys {
		if text := strings.TrimSpace(cmp.Or(s.data[key], &key.fallback).String()); (key.of == s.tag || key.of == "all") && text != "" {
			s.set(key.name, text)
		}
	}
}

// model reads the labels. A node labelled Start is no vertex: its edges are start edges.
func (d *drawing) model(name string, problems *usage.Problems) *model {
	m := &model{element: element{id: name, name: name, pos: d.file}}
	isStart, isDecor, labelled := map[string]bool{}, map[string]bool{}, false
	for _, s := range d.shapes {
		if labelled = labelled || len(s.labels) > 0; s.tag != "node" {
			continue
		} else if isDecor[s.id] = s.group; s.group {
			continue
		}
		d.addProperties(s)
		v := &vertex{element: s.element}
		for _, l := range s.labels {
			isStart[s.id] = readVertexLabel(located{Text: l.String(), Pos: l.pos}, v, m, problems) || isStart[s.id]
		}
		if !isStart[s.id] {
			m.vertices = append(m.vertices, v)
		}
	}
	if !labelled && len(d.shapes) > 0 {
		problems.Errorf(d.shapes[0].pos, "nothing in this GraphML has a label of yEd's; open it in yEd, name the vertices and edges, and save it")
	}
	for _, s := range d.shapes {
		if s.tag != "edge" {
			continue
		} else if isDecor[s.source] || isDecor[s.target] {
			problems.Warnf(s.pos, "this edge is left out, since it joins a group or a note; draw it between vertices")
			continue
		}
		d.addProperties(s)
		e := &edge{element: s.element, source: located{Text: s.source, Pos: s.pos}, target: located{Text: s.target, Pos: s.pos}}
		for _, l := range s.labels {
			readEdgeLabel(located{Text: l.String(), Pos: l.pos}, e, problems)
		}
		if e.id = cmp.Or(e.id, "e"+strconv.Itoa(len(m.edges))); isStart[s.target] {
			problems.Errorf(s.pos, "edge %q leads to Start, which is no vertex; lead it to the vertex after Start", e.label())
			continue
		} else if isStart[s.source] {
			e.source, m.starts = located{}, append(m.starts, located{Text: e.id, Pos: s.pos})
		}
		m.edges = append(m.edges, e)
	}
	return m
}
