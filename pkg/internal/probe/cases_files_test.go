package probe

import "testing"

func TestAnEditDropsACase(t *testing.T) {
	const id, before = "cart.test.js › cart > adds items", `it("adds items", f)`
	for after, want := range map[string]bool{
		`it("removes items", f)`:             true,
		`it.each(all)("adds items: %s", f)`:  true,
		`it("adds items twice", f)`:          true,
		`// adds items, but no more`:         true,
		`if (linux) it('adds items', other)`: false,
	} {
		file := &testFile{read: func() ([]byte, []byte) { return []byte(before), []byte(after) }}
		if got := file.dropped(id); got != want {
			t.Errorf("%s: got %v", after, got)
		}
	}
}
