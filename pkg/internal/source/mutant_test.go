package source

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// annotated splits a sample whose lines may end in "⇒ the broken line" into its
// code and those expectations, by line.
func annotated(sample string) (code string, want map[int]string) {
	want = map[int]string{}
	var b strings.Builder
	for i, line := range strings.Split(sample, "\n") {
		line, broken, ok := strings.Cut(line, " ⇒ ")
		if ok {
			want[i+1] = broken
		}
		b.WriteString(line + "\n")
	}
	return b.String(), want
}

func mutantsIn(path string, before, after []byte) []Mutant {
	return MutantsOf([]File{{path, before, after}})[path]
}

func expectMutants(t *testing.T, path, before, sample string) {
	t.Helper()
	after, want := annotated(sample)
	for _, m := range mutantsIn(path, []byte(before), []byte(after)) {
		got := strings.TrimSpace(strings.Split(string(m.Edit.Apply([]byte(after))), "\n")[m.Line-1])
		if got != want[m.Line] {
			t.Errorf("%s:%d: got %q, want %q", path, m.Line, got, want[m.Line])
		}
		delete(want, m.Line)
	}
	for line, broken := range want {
		t.Errorf("%s:%d: got no mutant, want %q", path, line, broken)
	}
}

const goSample = `package shop

type Cart struct{ items []int; seen map[int]*Cart; err error }
type failure string

func (failure) Error() string { return "it failed" }

const limit = 10 ⇒ const limit = 11
const readTimeout = 30

func (c *Cart) Add(n int) (total, count int, err error) {
	if n > limit { ⇒ if n >= limit {
		return 0, 0, makeError() ⇒ if false { return 0, 0, makeError() }
	}
	if err := c.check(); err != nil { ⇒ if false { if err := c.check(); err != nil {
		return 0, 0, err
	}
	c.items = append(c.items, n) ⇒ if false { c.items = append(c.items, n) }
	for _, item := range []int{1, 2} {
		total += item * n ⇒ total += item / n
	}
	for i := 0; i < n; i++ { ⇒ for i := 0; false && (i < n); i++ {
		count++ ⇒ if false { count++ }
	}
	if total > limit { ⇒ if total <= limit {
		total = limit ⇒ if false { total = limit }
	}
	return total, count, nil ⇒ if false { return total, count, nil }; return 0, 0, nil
}

func (c *Cart) check() error {
	if c.seen == nil { ⇒ if c.seen != nil {
		c.seen = map[int]*Cart{} ⇒ if false { c.seen = map[int]*Cart{} }
	}
	if len(c.items) > 0 { ⇒ if len(c.items) <= 0 {
		return nil
	}
	return c.err
}

func makeError() error { return failure("too many") } ⇒ func makeError() error { if false { return failure("too many") }; return nil }

func (c Cart) filter() func(int) bool {
	println("filtering", len(c.items)+1)
	return func(n int) bool { ⇒ if false { return func(n int) bool {
		return c.seen[n].items[0] == n ⇒ return !(c.seen[n].items[0] == n)
	}
}

func first(carts []Cart) Cart { return carts[0] } ⇒ func first(carts []Cart) Cart { if false { return carts[0] }; return *new(Cart) }`

func samples() map[string]string {
	return map[string]string{
		"shop.go": goSample,
		"shop.py": `"""Prices. if a < b: return 1"""
import logging
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    RATE = 3
RATES = {
    "food": 7, ⇒ "food": 8,
}

class Cart:
    size: int

    @property
    def total(self, *items, rate=2) -> int:
        log.info("adding %d", len(items) + 1)
        if self.verbose:
            print("adding")
        names = list(items)
        names = sorted(names) ⇒ pass
        if not names: ⇒ if names:
            raise ValueError("no items") ⇒ pass
        if self.count > 3 and self.open: return 0 ⇒ if self.count >= 3 and self.open: return 0
        while rate < 9: ⇒ while False and (rate < 9):
            rate += 1
        if self.hours > 40: ⇒ if self.hours <= 40:
            self.extra = self.hours - 40 ⇒ self.extra = self.hours + 40
        self.names = names  # tenon:no-probe
        kept = [n for n in names if n in RATES] ⇒ kept = [n for n in names if not n in RATES]
        return kept ⇒ return None`,
		"shop.js": `import { a } from './a.js'
const fs = require('fs')
export const label = (item) => format(item) ⇒ export const label = (item) => undefined
const kind = a.free ? 'gift' : 'sale' ⇒ const kind = !(a.free) ? 'gift' : 'sale'
export function total(items, { rate = 2 } = {}) {
  console.log('adding', items.length + 1)
  const pattern = /a < b/
  if (items.length === 0) return 0 ⇒ if (items.length === 0) return 1
  if (a.open || a.forced) { ⇒ if (a.open && a.forced) {
    throw new Error('closed') ⇒ void 0
  } else if (a && a.late) { ⇒ } else if (!(a && a.late)) {
    items.push({ name: 'fee' }); ⇒ void 0;
  }
  switch (rate) {
    case 1:
      a.done = true ⇒ a.done = false
      break
  }
  return items ⇒ return undefined
    .map((item) => item.price * rate) ⇒ .map((item) => item.price / rate)
}`,
		"shop.ts": `interface Cart { size: 3 }
export type Sizes = Array<1 | 2>
export class Shop<T> {
  private items: Map<string, T> = new Map<string, T>()
  onSale: (item: T) => boolean
  find(name: string): T | undefined {
    this.items.delete(name) ⇒ void 0
    return this.items.get(name) ⇒ return undefined as never
  }
}`,
		"src/shop.rs": `use std::cmp;
pub struct Cart { size: usize }
impl<'a> Cart {
    pub fn add(&mut self, n: &'a usize) -> Result<(), Error> {
        debug_assert!(*n < 9);
        if *n >= self.size { ⇒ if *n > self.size {
            return Err(Error::Full); ⇒ if false { return Err(Error::Full); }
        }
        if let Some(x) = self.last() {
            self.size = x; ⇒ if false { self.size = x; }
        }
        Ok(())
    }
    fn last(&self) -> Option<usize> {
        let fee = match self.size {
            0 => 5, ⇒ 0 => 6,
            n => n * 2, ⇒ n => n / 2,
        };
        Some(fee) ⇒ None
    }
}
#[cfg(test)]
mod tests {
    fn two() -> usize { 1 + 1 }
}`,
		"Shop.java": `package shop;
import java.util.*;
class Shop {
    private static final int LIMIT = 10; ⇒ private static final int LIMIT = 11;
    @Override
    public List<String> names(Map<String, Integer> stock) throws Exception {
        LOG.debug("listing");
        List<String> names = new ArrayList<>();
        for (String name : stock.keySet())
            names.add(name); ⇒ {}
        if (names.size() > LIMIT) ⇒ if (names.size() >= LIMIT)
            throw new IllegalStateException("too many"); ⇒ {}
        return names; ⇒ return null;
    }
    boolean isOpen() { return door.open(); } ⇒ boolean isOpen() { return !(door.open()); }
    int size() { return door.size(); } ⇒ int size() { return 0; }
}`,
		"Shop.kt": `package shop
class Shop(private val door: Door) {
    fun names(stock: Map<String, Int>): List<String> {
        val names = mutableListOf<String>()
        stock.keys.forEach { ⇒ Unit
            names.add(it) ⇒ Unit
        }
        if (names.size >= 3) throw Full() ⇒ if (names.size > 3) throw Full()
        return names ⇒ return emptyList()
    }
    fun twice(n: Int) = n * 2 ⇒ fun twice(n: Int) = n / 2
}`,
		"Shop.cs": `using System;
namespace Shop
{
    public class Cart
    {
        public int Size { get; set; }
        public Cart Last() => Items.Last(); ⇒ public Cart Last() => default!;
        #region adding
        [Pure]
        public Cart Add(int n)
        {
            _logger.LogInformation("adding {N}", n + 1);
            if (n <= Size) ⇒ if (n < Size)
            {
                Items.Add(n); ⇒ {}
            }
            return Next(n); ⇒ return default!;
        }
        #endregion
    }
}`,
		"shop.rb": `require "json"
class Cart < Base
  attr_reader :items
  def add(item)
    logger.info "adding"
    raise Full, "no room" if items.size >= 3 ⇒ raise Full, "no room" if items.size > 3
    unless item.free? ⇒ unless !(item.free?)
      @total += item.price ⇒ nil
    end
    items.each do |other|
      other.touch ⇒ nil
    end
    @total * 2 ⇒ @total / 2
  end
end`,
		"shop.cpp": `#include <vector>
#define TWICE(n) \
    ((n) * 2)
int *Cart::find(std::vector<int> &items, char *name) {
    struct item *it;
    int n = 0;
    fprintf(stderr, "looking\n");
    if (items.size() > 3) { ⇒ if (items.size() >= 3) {
        it->count = n; ⇒ if (0) { it->count = n; } else {}
    }
    return &it->count; ⇒ return 0;
}`,
	}
}

func TestEveryLanguage(t *testing.T) {
	for path, sample := range samples() {
		expectMutants(t, path, "", sample)
	}
}

func TestLineEndsChangeNothing(t *testing.T) {
	for path, sample := range samples() {
		code, _ := annotated(sample)
		odd := []byte("\ufeff" + strings.ReplaceAll(code, "\n", "\r\n"))
		if got, want := summary(mutantsIn(path, nil, odd)), summary(mutantsIn(path, nil, []byte(code))); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
		if ChangesCode(path, []byte(code), odd) || len(mutantsIn(path, []byte(code), odd)) > 0 {
			t.Errorf("%s: new line ends count as a change", path)
		}
	}
}

func summary(mutants []Mutant) (lines []string) {
	for _, m := range mutants {
		lines = append(lines, fmt.Sprintf("%d %s: %s to %s", m.Line, m.Kind, m.Was, m.Now))
	}
	return lines
}

func TestGoMutantsBuild(t *testing.T) {
	code, _ := annotated(goSample)
	for _, first := range mutantsIn("shop.go", nil, []byte(code)) {
		for _, m := range append(first.Fallback, first) {
			set := token.NewFileSet()
			parsed, err := parser.ParseFile(set, "shop.go", m.Edit.Apply([]byte(code)), 0)
			if err == nil {
				_, err = new(types.Config).Check("shop", set, []*ast.File{parsed}, nil)
			}
			if err != nil {
				t.Errorf("%s: %v", summary([]Mutant{m}), err)
			}
		}
	}
}

func TestComplaintsAndDiscardedResultsAreLeftAlone(t *testing.T) {
	const before = `package p
func report(w io.Writer, n int, err error) {
	fmt.Fprintln(w, n+1)
}`
	expectMutants(t, "p.go", before, `package p
func report(w io.Writer, n int, err error) {
	_, _ = fmt.Fprintln(w, n+1)
	fmt.Fprintln(w, err)
	_, _ = fmt.Fprint(flags.Output(), msg)
	fmt.Fprintln(w, msg) ⇒ if false { fmt.Fprintln(w, msg) }
}`)
}

func TestAFailedTypeAssertionNeedsNoTest(t *testing.T) {
	expectMutants(t, "p.go", "", `package p
func check(v any, seen map[any]bool) error {
	_, ok := v.(int)
	if !ok { ⇒ if ok {
		return errors.New("no number")
	}
	if _, ok := v.(string); !ok { ⇒ if _, ok := v.(string); ok {
		panic("no text")
	}
	_, ok = seen[v]
	if !ok { ⇒ if ok {
		return errors.New("not seen") ⇒ if false { return errors.New("not seen") }
	}
	return nil
}`)
}

func TestAConstantIsNotReplacedByItself(t *testing.T) {
	expectMutants(t, "p.go", "", `package p
func mode(given Mode) Mode {
	if given.isSet() { ⇒ if !(given.isSet()) {
		return given ⇒ if false { return given }; return *new(Mode)
	}
	return First ⇒ return First + 1
}
func compared(given Mode) Mode {
	if given != first { ⇒ if given == first {
		chosen := given.next()
		return chosen ⇒ if false { return chosen }; return *new(Mode)
	}
	return first ⇒ return first + 1
}
func passed() Mode {
	choose(First) ⇒ if false { choose(First) }
	return First ⇒ return First + 1
}
func imported() colour.Colour {
	return colour.Red ⇒ return colour.Red + 1
}
func field(given Options) Mode {
	return given.Mode ⇒ if false { return given.Mode }; return *new(Mode)
}`)
}

func TestAContinueThatEndsItsLoopIsLeftAlone(t *testing.T) {
	expectMutants(t, "a.py", "", `def drain(all):
    for t in all:
        if t: ⇒ if not (t):
            continue ⇒ pass
        try:
            step(t) ⇒ pass
        except StopIteration:
            continue
`)
}

func TestOnlyNewBehaviourIsBroken(t *testing.T) {
	const before = `def pay(hours, rate):
    if hours > 60:
        raise ValueError("too many hours")
    note("the pay is worked out")
    return hours * rate + bonus(hours)
`
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(before) }
	for name, after := range map[string]string{
		"reworded":    edit(`"too many hours"`, `f"{hours} is over the limit", hours`, "is worked out", "comes next"),
		"reformatted": edit("return hours * rate + bonus(hours)", "return (\n        hours * rate\n        + bonus(\n            hours,\n        )\n    )"),
		"renamed":     edit("hours", "worked"),
		"commented":   edit("    note", "    # hours > 1\n    note"),
		"wrapped":     edit("    note", "    if rate: ⇒ if not (rate):\n        note"),
		"named":       "MOST = 60\n" + edit("hours > 60:", "hours > MOST: ⇒ if hours <= MOST:"),
		"new limit":   edit("hours > 60:", "hours > 70: ⇒ if hours >= 70:"),
		"new call":    edit("bonus(hours)", "extra(hours) ⇒ return hours / rate + extra(hours)"),
		"exempt":      edit("    return hours * rate", "    # tenon:no-probe\n    return hours * rate * 2"),
	} {
		t.Run(name, func(t *testing.T) { expectMutants(t, "pay.py", before, after) })
	}
	moved := MutantsOf([]File{{"old.py", []byte(before), nil}, {"new.py", nil, []byte(before)}})
	if len(moved) > 0 {
		t.Errorf("code that moved between files gave %v", moved)
	}
}

func TestMostFaultLikeFirst(t *testing.T) {
	const code = "def f(a, b):\n    if a:\n        b.add(a)\n    if b < 3:\n        return a + b\n"
	want := []string{"4 boundary: < to <=", "5 operator: + to -", "3 deletion: b.add(a) to ", "2 condition: a to not (a)"}
	mutants := mutantsIn("f.py", nil, []byte(code))
	if got := summary(mutants); !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	if got := summary(mutants[1].Fallback); !slices.Equal(got, []string{"5 return: a + b to None"}) {
		t.Errorf("the fallback is %q", got)
	}
}

func TestUndoingHunks(t *testing.T) {
	const before = "add() {\n  echo $(($1 + $2))\n}\nfail \"no such file\"\n"
	for after, want := range map[string]string{
		strings.Replace(before, "+ $2", "+ ${2:-0}", 1):            before,
		before + "twice() { add $1 $1; }":                          before,
		strings.Replace(before, "  echo", "\techo", 1):             "",
		strings.Replace(before, "no such", "cannot find the", 1):   "",
		"# Adds two numbers.\n" + before:                           "",
		before + "trap tidy EXIT # tenon:no-probe\n":               "",
		"fail \"no such file\"\nadd() {\n  echo $(($1 + $2))\n}\n": "",
	} {
		got := ""
		for _, m := range mutantsIn("lib.sh", []byte(before), []byte(after)) {
			got += string(m.Edit.Apply([]byte(after)))
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", after, got, want)
		}
	}
}

func TestFilesThatAreLeftAlone(t *testing.T) {
	const code = "function f(a) { return a + 1 }\n"
	for path, content := range map[string]string{
		"vendor/a.js": code, "web/node_modules/a/a.js": code, "a.min.js": code, "a.d.ts": code, "src/a.bench.ts": code, "vite.config.js": code, "examples/a.js": code,
		"README.md": code, "package.json": code, "go.sum": code, "api.txt": code, ".github/ci.sh": code, "a.bin": "\x00" + code,
		"gen.js": "// Code generated by hand. DO NOT EDIT.\n" + code, "bundle.js": strings.Repeat(strings.TrimSpace(code), 100),
	} {
		if got := mutantsIn(path, nil, []byte(content)); len(got) > 0 {
			t.Errorf("%s gave %q", path, summary(got))
		}
	}
}

func TestChangesCode(t *testing.T) {
	for _, c := range []struct {
		path, before, after string
		want                bool
	}{
		{"a.go", "x := f(1)", "// Why.\nx := f(\n\t1,\n)", false},
		{"a.go", "//go:build linux\npackage a", "package a", true},
		{"a.py", "def f():\n  g()", "def f():\n    '''Why.'''\n    g()", false},
		{"a.py", "if a:\n  f()\n  g()", "if a:\n  f()\ng()", true},
		{"a.js", "f('a b')", "f('a c')", true},
		{"docs/a.md", "a", "b", false},
		{".github/workflows/ci.yml", "a", "b", false},
		{"rates.json", "1", "2", true},
	} {
		if got := ChangesCode(c.path, []byte(c.before), []byte(c.after)); got != c.want {
			t.Errorf("%s, %q to %q: got %v", c.path, c.before, c.after, got)
		}
	}
}

func TestExemptions(t *testing.T) {
	const before = "f(1) // tenon:no-probe\n// tenon:no-probe\ng(2)\n"
	for after, want := range map[string][]int{
		"h()\n" + before:                         nil,
		before + "h('tenon:no-probe')\n":         nil,
		before + "h() // tenon:no-probe\n":       {4},
		strings.Replace(before, "(1", "(3", 1):   {1},
		strings.Replace(before, "g(2", "g(3", 1): {2},
		"// @generated\n" + before:               {1},
	} {
		if got := Exemptions("a.js", []byte(before), []byte(after)); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", after, got, want)
		}
	}
}

// FuzzMutants holds that any text is survived, that the same text gives the same
// mutants, and that each changes the file on a line of its own.
func FuzzMutants(f *testing.F) {
	paths := []string{"a.sh"}
	for path := range samples() {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	for i, path := range paths {
		code, _ := annotated(samples()[path])
		f.Add(uint8(i), code[:len(code)/2], code)
	}
	f.Fuzz(func(t *testing.T, which uint8, before, after string) {
		checkMutants(t, paths[int(which)%len(paths)], []byte(before), []byte(after))
	})
}

func checkMutants(t *testing.T, path string, before, after []byte) {
	t.Helper()
	mutants, seen := mutantsIn(path, before, after), map[int]bool{}
	for _, m := range mutants {
		if seen[m.Line] || m.Line < 1 || m.EndLine < m.Line || string(m.Edit.Apply(after)) == string(after) {
			t.Fatalf("%s: bad mutant %+v of %q", path, m, after)
		}
		seen[m.Line] = true
	}
	if !reflect.DeepEqual(mutants, mutantsIn(path, before, after)) || len(mutantsIn(path, after, after)) > 0 {
		t.Fatalf("%s: the mutants of %q are not stable", path, after)
	}
	Exemptions(path, before, after)
	ChangesCode(path, before, after)
}

// Code in the middle of an edit is a sample with some of its words dropped or swapped.
func TestDamagedCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var words []string
	for _, path := range slices.Sorted(maps.Keys(samples())) {
		code, _ := annotated(samples()[path])
		words = append(words, regexp.MustCompile(`\w+ ?|\n *|\S ?`).FindAllString(code, -1)...)
	}
	for _, path := range slices.Sorted(maps.Keys(samples())) {
		for range 400 {
			some := slices.Clone(words[random.IntN(len(words)-40):][:random.IntN(40)])
			for range len(some) / 4 {
				some[random.IntN(len(some))] = words[random.IntN(len(words))]
			}
			checkMutants(t, path, []byte(strings.Join(some[len(some)/2:], "")), []byte(strings.Join(some, "")))
		}
	}
}
