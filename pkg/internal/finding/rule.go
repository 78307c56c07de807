package finding

import "github.com/git-tenon/git-tenon/pkg/internal/msg"

// Rule explains a code. Its texts are Markdown with nothing but code spans, so
// that they also read well on a terminal.
type Rule struct {
	Code        Code
	Title       msg.Text
	Explanation msg.Text
	Fix         msg.Text
}

// Check is one of verification's checks, with the codes that it can give.
type Check struct {
	Name  msg.Text
	Rules []Rule
}

// Rules returns the rule of every code, check by check.
func Rules() []Rule {
	var rules []Rule
	for _, check := range Checks() {
		rules = append(rules, check.Rules...)
	}
	return rules
}

// Rule returns the code's rule, and whether it has one.
func (c Code) Rule() (Rule, bool) {
	for _, rule := range Rules() {
		if rule.Code == c {
			return rule, true
		}
	}
	return Rule{}, false
}
