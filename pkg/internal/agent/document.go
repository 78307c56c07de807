package agent

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
)

// document is a valid JSON object that is edited as text, so that the order,
// layout and numbers of what the user wrote survive.
type document struct{ text []byte }

// node is a value's place in the text. An edit makes it stale.
type node struct {
	key               string
	start, value, end int // a member starts at its key
}

func (d *document) raw(n node) []byte { return d.text[n.value:n.end] }

func (d *document) opens(n *node, bracket byte) bool { return n != nil && d.text[n.value] == bracket }

// find follows keys down from the top, and returns nil if one is absent.
func (d *document) find(keys ...string) *node {
	start := bytes.IndexByte(d.text, '{')
	n := &node{start: start, value: start, end: bytes.LastIndexByte(d.text, '}') + 1}
	for _, key := range keys {
		n = d.child(n, key)
	}
	return n
}

func (d *document) child(parent *node, key string) *node {
	for _, n := range d.children(parent) {
		if n.key == key {
			return &n
		}
	}
	return nil
}

func (d *document) children(parent *node) []node {
	if !d.opens(parent, '{') && !d.opens(parent, '[') {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(d.raw(*parent)))
	offset := func() int { return parent.value + int(decoder.InputOffset()) }
	var nodes []node
	// The text is valid, so the decoder cannot fail.
	for _, _ = decoder.Token(); decoder.More(); {
		n := node{start: len(d.text) - len(bytes.TrimLeft(d.text[offset():], ", \t\r\n"))}
		if d.opens(parent, '{') {
			key, _ := decoder.Token()
			n.key, _ = key.(string)
		}
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		n.value, n.end = offset()-len(raw), offset()
		nodes = append(nodes, n)
	}
	return nodes
}

// add appends an item, or a member if key is not empty, indented like the rest.
func (d *document) add(parent *node, key string, value any) {
	step := "  "
	if top := d.children(d.find()); len(top) > 0 && d.indentAt(top[0].start) != "" {
		step = d.indentAt(top[0].start)
	}
	outer := d.indentAt(parent.value)
	var b strings.Builder
	b.WriteString("\n" + outer + step)
	if key != "" {
		b.WriteString(`"` + key + `": `)
	}
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(outer+step, step)
	_ = encoder.Encode(value) // structs of strings and numbers always encode
	added, from, to := b.String()+outer, parent.value+1, parent.end-1
	if siblings := d.children(parent); len(siblings) > 0 {
		from = siblings[len(siblings)-1].end
		added, to = ","+strings.TrimSuffix(b.String(), "\n"), from
	}
	if bytes.Contains(d.text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	d.splice(from, to, added)
}

// remove takes out one child with its separator, which exactly undoes add.
func (d *document) remove(parent *node, i int) {
	switch siblings := d.children(parent); {
	case len(siblings) == 1:
		d.splice(parent.value+1, parent.end-1, "")
	case i == 0:
		d.splice(siblings[0].start, siblings[1].start, "")
	default:
		d.splice(siblings[i-1].end, siblings[i].end, "")
	}
}

func (d *document) removeIfEmpty(parent *node, key string) {
	if i := slices.IndexFunc(d.children(parent), func(n node) bool { return n.key == key && len(d.children(&n)) == 0 }); i >= 0 {
		d.remove(parent, i)
	}
}

func (d *document) indentAt(offset int) string {
	line := d.text[bytes.LastIndexByte(d.text[:offset], '\n')+1 : offset]
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (d *document) splice(from, to int, text string) {
	d.text = slices.Concat(d.text[:from], []byte(text), d.text[to:])
}
