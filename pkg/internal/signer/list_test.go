package signer

import (
	"crypto/rand"
	"crypto/rsa"
	mathrand "math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/crypto/ssh"
)

func allows(list, armored string) error {
	sig, err := Verify(armored, NamespaceRun, []byte(message))
	if err != nil {
		return err
	}
	return must(ParseList([]byte(list))).Allows(sig, ana, NamespaceRun, today)
}

// expectVerdict demands a refusal that says why, or none if why is empty.
func expectVerdict(t *testing.T, name string, err error, why string) {
	t.Helper()
	if (err == nil) != (why == "") || (err != nil && !strings.Contains(err.Error(), why)) {
		t.Errorf("%s: got %v, want %q", name, err, why)
	}
}

func TestListAgreesWithOpenSSH(t *testing.T) {
	isolate(t)
	key := newSigner()
	armored := signWith(key)
	fill := strings.NewReplacer("KEY", publicText(key), "OTHER", publicText(newSigner()), "BLOB", strings.Fields(publicText(key))[1], "ANA", ana).Replace
	const unlisted, other, namespace = "not in allowed_signers", "not for ana", "namespace"
	for list, why := range map[string]string{
		"ANA KEY":                             "",
		"ANA KEY a comment, with \"a quote\n": "",
		"# c\n\n \t ANA\t\tKEY\r\n":           "",
		"ANA OTHER\nnonsense\nANA KEY\n":      "",
		"bo@example.com,ANA KEY":              "",
		`"Bo B,ANA" KEY`:                      "",
		`bo,"ANA" KEY`:                        "",
		"*@example.com KEY":                   "",
		"a?a@*.c*m KEY":                       "",
		"*,!bo@* KEY":                         "",
		"":                                    unlisted,
		"ANA OTHER":                           unlisted,
		"#ANA KEY":                            unlisted,
		"KEY":                                 unlisted,
		`"ANA KEY`:                            unlisted,
		"ANA ssh-rsa BLOB":                    unlisted,
		"ANA KEYx":                            unlisted,
		"bo, ANA KEY":                         unlisted,
		"ANA cert-authority KEY":              unlisted,
		"bo@example.com KEY":                  other,
		"ana KEY":                             other,
		"*,!ana@* KEY":                        other,
		"!ANA,ANA KEY":                        other,
		"!bo@example.com KEY":                 other,
		"[a]na@example.com KEY":               other,
		"*," + strings.Repeat("x", 1022) + " KEY": "",
		"*," + strings.Repeat("x", 1024) + " KEY": other,

		`ANA namespaces="tenon-run" KEY`:                                   "",
		`ANA NameSpaces="git,tenon-*" KEY`:                                 "",
		`ANA namespaces="a \"b\" c,tenon-run" KEY`:                         "",
		`ANA ,namespaces="*" KEY`:                                          "",
		"ANA namespaces=\"git\" KEY\nANA namespaces=\"t*\" KEY":            "",
		`ANA namespaces="tenon-approve" KEY`:                               namespace,
		`ANA namespaces="TENON-RUN" KEY`:                                   namespace,
		`ANA namespaces="git, tenon-run" KEY`:                              namespace,
		`ANA namespaces="*,!tenon-run" KEY`:                                namespace,
		`ANA namespaces="" KEY`:                                            namespace,
		`ANA namespaces=tenon-run KEY`:                                     unlisted,
		`ANA namespaces="tenon-run KEY`:                                    unlisted,
		`ANA namespaces="*",namespaces="*" KEY`:                            unlisted,
		`ANA namespaces="*", KEY`:                                          unlisted,
		`ANA namespaces="*"x KEY`:                                          unlisted,
		`ANA namespaces="*" valid-after="20200101Z" KEY`:                   unlisted,
		`ANA verify-required KEY`:                                          unlisted,
		`ANA no-touch-required,namespaces="*" KEY`:                         unlisted,
		`ANA valid-after="20300615Z",valid-before="20310101" KEY`:          "",
		`ANA valid-after="20300615120000Z" KEY`:                            "",
		`ANA valid-before="203006151200z" KEY`:                             "",
		`ANA valid-before="20300616UTC" KEY`:                               "",
		"ANA valid-before=\"20200101Z\" KEY\nANA KEY":                      "",
		`ANA valid-after="20300615120001Z" KEY`:                            "not valid before",
		`ANA valid-before="20300615115959Z" KEY`:                           "expired",
		`ANA valid-before="20300615Z" KEY`:                                 "expired",
		`ANA valid-before="2031-01-01" KEY`:                                unlisted,
		`ANA valid-before="2031010112" KEY`:                                unlisted,
		`ANA valid-before="20311301Z" KEY`:                                 unlisted,
		`ANA valid-after="19700101Z" KEY`:                                  unlisted,
		`ANA valid-after="203006151200Z",valid-before="203006151200Z" KEY`: unlisted,
	} {
		expectVerdict(t, list, allows(fill(list), armored), why)
		if got := opensshAllows(t, fill(list), armored, NamespaceRun); got != (why == "") {
			t.Errorf("%s: ssh-keygen says %v", list, got)
		}
	}
	// The differences that the manual lists.
	for list, why := range map[string]string{"\ufeffANA KEY": "", "Ana@Example.com KEY": "", "*,!Ana@* KEY": other} {
		expectVerdict(t, list, allows(fill(list), armored), why)
		if opensshAllows(t, fill(list), armored, NamespaceRun) == (why == "") {
			t.Errorf("%s: ssh-keygen no longer differs", list)
		}
	}
	expectVerdict(t, "no such day", allows(fill(`ANA valid-before="20310231Z" KEY`), armored), unlisted)
}

func TestTimeWithoutZoneIsUTC(t *testing.T) {
	line := must(parseLine(`a valid-before="203006151200" ` + publicText(newSigner())))
	east := time.FixedZone("", 8*3600)
	if line.ValidBefore != today || !line.ValidAt(today.In(east).Add(time.Second-1)) || line.ValidAt(today.In(east).Add(time.Second)) {
		t.Errorf("got %v", line.ValidBefore)
	}
}

func certify(key, authority ssh.Signer, edit func(*ssh.Certificate)) ssh.Signer {
	certificate := &ssh.Certificate{Key: key.PublicKey(), CertType: ssh.UserCert, ValidPrincipals: []string{"root", ana}, ValidBefore: ssh.CertTimeInfinity}
	edit(certificate)
	if err := certificate.SignCert(rand.Reader, authority); err != nil {
		panic(err)
	}
	return must(ssh.NewCertSigner(certificate, key))
}

func TestCertificates(t *testing.T) {
	isolate(t)
	key, authority, now := newSigner(), newSigner(), uint64(today.Unix())
	list, asIs := "*@example.com cert-authority "+publicText(authority), func(*ssh.Certificate) {}
	forged := certify(key, newSigner(), asIs)
	forged.PublicKey().(*ssh.Certificate).SignatureKey = authority.PublicKey()
	untouched := token{newSigner(), 0}
	for name, c := range map[string]struct {
		signer    ssh.Signer
		list, why string
	}{
		"valid":               {certify(key, authority, func(c *ssh.Certificate) { c.ValidAfter, c.ValidBefore = now, now+1 }), list, ""},
		"of a FIDO key":       {certify(untouched, authority, asIs), list, ""},
		"by a FIDO key":       {certify(key, untouched, asIs), "* cert-authority " + publicText(untouched), ""},
		"expired":             {certify(key, authority, func(c *ssh.Certificate) { c.ValidBefore = now }), list, "has expired"},
		"early":               {certify(key, authority, func(c *ssh.Certificate) { c.ValidAfter = now + 1 }), list, "not valid yet"},
		"for a host":          {certify(key, authority, func(c *ssh.Certificate) { c.CertType = ssh.HostCert }), list, "not a user certificate"},
		"for another":         {certify(key, authority, func(c *ssh.Certificate) { c.ValidPrincipals = []string{"bo"} }), list, "does not name"},
		"for a pattern":       {certify(key, authority, func(c *ssh.Certificate) { c.ValidPrincipals = []string{"*"} }), list, "does not name"},
		"by a stranger":       {certify(key, newSigner(), asIs), list, "authority"},
		"forged":              {forged, list, "own signature"},
		"outside the pattern": {certify(key, authority, asIs), "*@example.org cert-authority " + publicText(authority), "not for ana"},
		"by a plain key":      {certify(key, authority, asIs), "* " + publicText(authority), "not in allowed_signers"},
		"key listed bare":     {certify(key, authority, asIs), "* " + publicText(key), "not in allowed_signers"},
		"authority expired":   {certify(key, authority, asIs), `* cert-authority,valid-before="20300101Z" ` + publicText(authority), "expired"},
	} {
		armored := signWith(c.signer)
		expectVerdict(t, name, allows(c.list, armored), c.why)
		if got := opensshAllows(t, c.list, armored, NamespaceRun); got != (c.why == "") {
			t.Errorf("%s: ssh-keygen says %v", name, got)
		}
	}

	// Here OpenSSH's versions differ among themselves, and we follow the strictest.
	critical := func(option string) func(*ssh.Certificate) {
		return func(c *ssh.Certificate) { c.CriticalOptions = map[string]string{option: ""} }
	}
	expectVerdict(t, "PIN given", allows(list, signWith(certify(token{key, fidoVerified}, authority, critical("verify-required")))), "")
	expectVerdict(t, "no PIN", allows(list, signWith(certify(token{key, fidoTouched}, authority, critical("verify-required")))), "critical option")
	expectVerdict(t, "unknown option", allows(list, signWith(certify(key, authority, critical("x@example.com")))), "critical option")
	rsaKey := must(ssh.NewSignerFromKey(must(rsa.GenerateKey(rand.Reader, 2048))))
	sha1 := must(ssh.NewSignerWithAlgorithms(rsaKey.(ssh.AlgorithmSigner), []string{ssh.KeyAlgoRSA}))
	expectVerdict(t, "SHA-1", allows("* cert-authority "+publicText(rsaKey), signWith(certify(key, sha1, asIs))), "own signature")
}

func TestQuestionsAboutApprovers(t *testing.T) {
	key, authority := newSigner(), newSigner()
	fill := strings.NewReplacer("KEY", publicText(key), "OTHER", publicText(newSigner()), "CA", "cert-authority "+publicText(authority), "ANA", ana).Replace
	bare := must(Verify(signWith(key), NamespaceRun, []byte(message)))
	certified := must(Verify(signWith(certify(key, authority, func(*ssh.Certificate) {})), NamespaceRun, []byte(message)))
	for _, c := range []struct {
		list                      string
		sig                       *Signature
		approvers, names, another bool
	}{
		{"", bare, false, false, false},
		{"ANA KEY", bare, true, true, false},
		{"ANA KEY", certified, true, true, false},
		{`ANA namespaces="git" KEY`, bare, false, true, false},
		{`ANA valid-before="20200101Z" KEY`, bare, true, false, false},
		{"bo KEY\nANA OTHER", bare, true, false, true},
		{"ANA KEY\nbo OTHER", bare, true, true, false},
		{"ANA KEY\nANA namespaces=\"tenon-approve\" OTHER", bare, true, true, false},
		{"ANA KEY\nANA valid-before=\"20200101Z\" OTHER", bare, true, true, false},
		{"* CA", certified, true, true, false},
		{"* CA", bare, true, false, true},
	} {
		list := must(ParseList([]byte(fill(c.list))))
		approvers, names, another := list.HasNamespace(NamespaceApprove), list.Names(c.sig, ana, today), list.HasOtherKey(c.sig, ana, NamespaceRun, today)
		if approvers != c.approvers || names != c.names || another != c.another {
			t.Errorf("%q: got %v, %v, %v", c.list, approvers, names, another)
		}
	}
	var none *List
	if none.Allows(bare, ana, NamespaceRun, today) == nil || none.Names(bare, ana, today) || none.HasNamespace(NamespaceRun) {
		t.Error("a nil list grants something")
	}
}

func TestProblemsAndLimit(t *testing.T) {
	key := publicText(newSigner())
	list := must(ParseList([]byte("# c\n" + key + " me\na no-pty " + key + "\na ssh-ed25519 AAAA\na " + key)))
	want := []string{"line 2 of allowed_signers is ignored: the principal is missing", `line 3 of allowed_signers is ignored: unknown option "no-pty"`, "damaged"}
	if len(list.Problems()) != len(want) || len(list.Lines()) != 1 || list.Lines()[0].Number != 5 {
		t.Fatalf("got %v and %v", list.Problems(), list.Lines())
	}
	for i, problem := range list.Problems() {
		expectVerdict(t, "problem", problem, want[i])
	}
	_, err := ParseList(make([]byte, maxListSize+1))
	expectVerdict(t, "too large", err, "4 MiB")
}

func TestMatchAgreesWithRegexp(t *testing.T) {
	random := mathrand.New(mathrand.NewPCG(1, 2))
	draw := func(alphabet string) string {
		text := make([]byte, random.IntN(8))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 3000 {
		pattern, text := draw(`aa**?/[\`), draw(`aa*/[\`)
		want := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".", "[", `\[`, `\`, `\\`).Replace(pattern) + "$").MatchString(text)
		if match(pattern, text) != want {
			t.Fatalf("match(%q, %q) is not %v", pattern, text, want)
		}
	}
}

// FuzzList holds that any file can be read and edited: an added key is listed,
// a removed principal is not named, and no line turns void.
func FuzzList(f *testing.F) {
	key := PublicKey{newSigner().PublicKey()}
	text := strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key.key)))
	f.Add("\ufeff# c\r\n\"a b," + ana + "\" cert-authority,valid-after=\"20200101\" KEY")
	f.Add(ana + ` namespaces="git,\"x" KEY c` + "\n*,!bo KEY\n")
	f.Fuzz(func(t *testing.T, template string) {
		data := []byte(strings.ReplaceAll(template, "KEY", text))
		void := len(must(ParseList(data)).Problems())
		added, err := Add(data, ana, key, NamespaceApprove)
		if err != nil {
			return
		}
		list := must(ParseList(added))
		if !list.HasNamespace(NamespaceApprove) || len(list.Problems()) != void {
			t.Fatalf("adding gave %q", added)
		}
		removed, lines, _ := Remove(added, ana, "")
		if _, again, _ := Remove(removed, ana, ""); len(lines) == 0 || len(again) > 0 || len(must(ParseList(removed)).Problems()) != void {
			t.Fatalf("removing gave %q", removed)
		}
	})
}

func TestEncodingMistakesAreNamed(t *testing.T) {
	key := PublicKey{newSigner().PublicKey()}
	for _, wide := range []string{"\xff\xfea\x00 \x00", "\xfe\xff\x00a", "a\x00n\x00"} {
		expectVerdict(t, "list", must(ParseList([]byte(wide))).Problems()[0], "UTF-16")
		_, err := parsePublicKey("id.pub", []byte(wide))
		expectVerdict(t, "key", err, "id.pub is in UTF-16")
		_, err = Add([]byte(wide), ana, key, NamespaceRun)
		expectVerdict(t, "edit", err, "UTF-16")
	}
	curly := ana + " namespaces=“tenon-run” " + publicText(newSigner())
	expectVerdict(t, "quote", must(ParseList([]byte(curly))).Problems()[0], "curly quote")
}
