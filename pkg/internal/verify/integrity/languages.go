package integrity

import (
	"path"
	"strings"
	"sync"
)

// language is everything that the heuristics know of one language and its test
// frameworks. The lists hold token patterns, whose notation is in pattern.go.
type language struct {
	syntax
	collects   func(dir, stem string) bool // a runner picks the file up by its name
	decorators bool                        // lines of @... precede a function
	inline     bool                        // tests may sit in any source file

	// A test is a function with a special name, a function under an annotation,
	// or a call that takes a title and a body.
	named, annotated, called patterns
	helpers                  patterns // any other function

	assertions patterns
	plumbing   patterns // assertions that only stop a test whose set-up failed
	skips      patterns // act on the test or group that they mark, or stand in
	fileSkips  patterns // act on the whole file when they stand outside any function
	focuses    patterns
}

func languageOf(file string) *language {
	switch path.Ext(file) {
	case ".go":
		return golang()
	case ".py":
		return python()
	case ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts":
		return javascript()
	case ".rs":
		return rust()
	case ".java":
		return java()
	case ".kt":
		return kotlin()
	case ".cs":
		return csharp()
	case ".rb":
		return ruby()
	}
	return nil
}

var golang = sync.OnceValue(func() *language {
	return &language{
		syntax: syntax{backquote: rawText},
		collects: func(dir, stem string) bool {
			return strings.HasSuffix(stem, "_test") && !hasPrefix(stem, "_", ".") && !strings.Contains("/"+dir, "/_")
		},
		named:   compile(`^ func Test*|Fuzz*|Example* ~TestMain (`, `^ func () Test* (`),
		called:  compile(`!. It|FIt|XIt|PIt|Specify|FSpecify|XSpecify|PSpecify ( "`),
		helpers: compile(`^ func _ (|[`, `^ func () _ (`),
		assertions: compile(
			`t|tb|tt . Error|Errorf|Fatal|Fatalf|Fail|FailNow (`,
			`assert|require|is . _ ~New (`, `Require|Assert ( ) . _ (`, `c|qt . Assert|Check (`,
			`s|suite|r|a . Equal*|NotEqual*|True|False|Nil|NotNil|Error*|Contains|Len|Empty|NotEmpty ( !)`,
			`!func assert*|Assert*|Expect|Eventually ~assert (`),
		plumbing: compile(`if err ! = nil {`, `; err ! = nil {`, `NoError|NoErrorf|NilError|NoErr|assertNoErr*|assertNil* (`, `Nil ( t , err`),
		skips: compile(`t|tb|tt|f . Skip|Skipf|SkipNow (`, `T ( ) . Skip|Skipf|SkipNow (`, `skip*|Skip* ( t )|,`,
			`!. XIt|PIt|XSpecify|PSpecify|XDescribe|PDescribe|XContext|PContext|Skip ( "`),
		focuses: compile(`!. FIt|FSpecify|FDescribe|FContext|FWhen|FEntry|FDescribeTable ( "`),
	}
})

var python = sync.OnceValue(func() *language {
	return &language{
		syntax: syntax{hashComments: true, tripleQuotes: true, indented: true},
		collects: func(_, stem string) bool {
			return strings.HasPrefix(stem, "test_") || strings.HasSuffix(stem, "_test") || stem == "tests"
		},
		decorators: true,
		named:      compile(`def test* (`),
		helpers:    compile(`def _ (`),
		assertions: compile(`assert`, `!def assert* (`, `pytest . raises|warns|fail|deprecated_call (`,
			`with raises|warns (`, `self . fail (`),
		skips: compile(`@ pytest . mark . skip*|xfail`, `@ mark|unittest . skip*|xfail|expectedFailure`, `@ skip*|xfail|expectedFailure`,
			`pytest . skip|xfail|importorskip (`, `self . skipTest (`, `raise SkipTest`, `raise unittest . SkipTest`),
		fileSkips: compile(`pytestmark = pytest . mark . skip*|xfail`, `pytestmark = [ ... skip|skipif|xfail`,
			`pytest . skip|importorskip (`, `raise SkipTest`, `raise unittest . SkipTest`),
	}
})

var javascript = sync.OnceValue(func() *language {
	const (
		runner   = `it|test|specify|describe|suite|context`
		modifier = `only|skip|todo|fixme|each|for|concurrent|sequential|serial|failing|fails|skipIf|runIf`
	)
	return &language{
		syntax: syntax{backquote: templateText, regexLiterals: true},
		collects: func(dir, stem string) bool {
			return hasSuffix(stem, ".test", ".spec") || isUnder(dir, "__tests__") && hasSuffix(stem, "-test", "_test")
		},
		called:  compile(`!.|function it|test|specify|xit|xtest|xspecify|fit (`, `!. it|test|xit|xtest|fit . `+modifier, `Deno|QUnit|tap . test (`),
		helpers: compile(`function _ (|<`, `const _ = () = > {`, `const _ = async () = > {`),
		assertions: compile(`!function expect|assert*|expectType* (|<`, `!. assert . _ (|.`, `. assert . _ (`, `expect . soft|poll|fail (`, `. should .|(`, `!. should . _ (|.`,
			`!. t . is|not|ok|notOk|true|false|truthy|falsy|equal*|notEqual|deepEqual|notDeepEqual|strict*|same|match|like|regex|throws*|notThrows*|rejects|snapshot (`),
		skips: compile(`!. `+runner+` . skip|skipIf|runIf|todo|fixme|failing|fails`, `!. `+runner+` . _ . skip|skipIf|todo|fixme`,
			`!. xit|xtest|xspecify|xdescribe|xcontext (|.`, `this|t|ctx . skip|todo ( )|"`, runner+` ( " , { ... skip|todo : !false`),
		focuses: compile(`!. `+runner+` . only (|.`, `!. `+runner+` . _ . only (|.`, `!. fit|fdescribe ( "`, runner+` ( " , { ... only : true`),
	}
})

var rust = sync.OnceValue(func() *language {
	return &language{
		syntax: syntax{nestedComments: true, longQuotes: true, rustLiterals: true},
		collects: func(dir, stem string) bool {
			return path.Base(dir) == "tests" && !isUnder(dir, "src") && stem != "mod"
		},
		inline:     true,
		annotated:  compile(`# [ test|rstest|test_case|quickcheck|wasm_bindgen_test`, `# [ _ : : test`),
		helpers:    compile(`fn _ (|<`),
		assertions: compile(`assert*|prop_assert* ! (|{`, `!fn assert* (`, `# [ should_panic`),
		skips:      compile(`# [ ignore`, `# [ cfg_attr ( ... , ignore`),
	}
})

var java = sync.OnceValue(func() *language {
	const test = `Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate`
	return &language{
		syntax: syntax{tripleQuotes: true},
		collects: func(dir, stem string) bool {
			inTests := isUnder(dir, "test") || isUnder(dir, "src") && strings.Contains(dir+"/", "Test/")
			return inTests && hasSuffix(stem, "Test", "Tests", "IT", "Spec") && !hasPrefix(stem, "Abstract", "Base")
		},
		named:      compile(`public void test* ( )`),
		annotated:  compile(`@ `+test, `@ org . junit . Test`, `@ org . junit . jupiter . api . Test`),
		helpers:    compile(`void|fun _ (`),
		assertions: compile(`!void|fun assert*|verify|verifyNo* (|<|{`, `!void|fun fail (`, `should*`, `@ Test ( ... expected =`),
		skips: compile(`@ Ignore|Disabled*|EnabledOn*|EnabledIf*|EnabledFor*`, `@ org . junit . Ignore`, `@ Test ( ... enabled = false`,
			`assumeTrue|assumeFalse|assumeThat|assumeNotNull (`, `!. xit|xtest|xdescribe|xcontext|xshould ( "`),
	}
})

var kotlin = sync.OnceValue(func() *language {
	lang := *java()
	lang.syntax = syntax{tripleQuotes: true, rawTriples: true, nestedComments: true, backquote: quotedName, interpolation: "${"}
	lang.called = compile(`^ it|test|should|xit|xtest|xshould ( "`)
	lang.assertions = compile(`!fun assert*|verify|coVerify (|<|{`, `!fun fail (`, `shouldBe*|shouldNot*|shouldHave*|shouldContain*|shouldThrow*`, `@ Test ( ... expected =`)
	return &lang
})

var csharp = sync.OnceValue(func() *language {
	const test = `*Fact|*Theory|Test|TestCase|TestCaseSource|TestMethod|DataTestMethod`
	return &language{
		syntax: syntax{tripleQuotes: true, rawTriples: true, verbatim: true},
		collects: func(dir, stem string) bool {
			return hasSuffix(stem, "Test", "Tests") && strings.Contains(strings.ToLower(dir), "test") && !hasPrefix(stem, "Abstract", "Base")
		},
		annotated: compile(`^ [ ` + test + ` ]|(|,`),
		helpers:   compile(`void|Task _ (|<`),
		assertions: compile(`*Assert . _ ~Ignore|Inconclusive|Skip|Multiple (|<`, `. Should*|Verify|Received|DidNotReceive (|<`,
			`!void|Task Assert* (|<`, `[ ExpectedException`),
		skips: compile(`^ [ ... Ignore|Explicit ]|(|,`, `[ `+test+` ( ... Skip|Ignore =`, `Assert . Ignore|Inconclusive|Skip* (`, `Skip . If|IfNot (`),
	}
})

var ruby = sync.OnceValue(func() *language {
	const (
		example = `it|specify|example|scenario|test`
		block   = example + `|describe|context|feature`
	)
	return &language{
		syntax: syntax{hashComments: true, indented: true, longQuotes: true, regexLiterals: true, rubyLiterals: true, backquote: rawText, interpolation: "#{"},
		collects: func(dir, stem string) bool {
			return hasSuffix(stem, "_spec", "_test") && isUnder(dir, "spec", "test", "tests") ||
				strings.HasPrefix(stem, "test_") && !strings.Contains(stem, "helper") && isUnder(dir, "test")
		},
		named:      compile(`def test_*`),
		called:     compile(`^ `+example+`|xit|xspecify|xexample|xscenario|fit|fspecify|fexample "|{|do`, `^ `+example+`|xit|fit ( "`),
		helpers:    compile(`def _`),
		assertions: compile(`!def assert*|refute*|flunk|is_expected`, `!def expect (|{`, `. should|should_not|must_*|wont_*`),
		skips: compile(`^ skip|pending|omit !=|:|.|,`, `^ xit|xspecify|xexample|xscenario|xdescribe|xcontext`,
			block+` "|_ , skip|pending :`, block+` "|_ , : skip|pending`),
		focuses: compile(`^ fit|fspecify|fexample|fdescribe|fcontext "|{|do|(`, `^ fdescribe _`, block+` "|_ , focus : true`, block+` "|_ , : focus`),
	}
})
