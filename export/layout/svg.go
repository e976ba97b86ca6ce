package layout

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// element checks Graphviz's output and returns its svg element. It drops the
// comments, and the titles, which would show nodes' ids as tooltips.
func element(document []byte) ([]byte, error) {
	start := bytes.Index(document, []byte("<svg"))
	if start < 0 {
		return nil, errors.New("the layout gave no picture")
	}
	svg := regexp.MustCompile(`(<!--[^>]*-->|<title>[^<]*</title>)\n?`).ReplaceAll(document[start:], nil)
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return svg, nil
		} else if err != nil {
			return nil, fmt.Errorf("the layout gave a broken picture: %w", err)
		}
	}
}
